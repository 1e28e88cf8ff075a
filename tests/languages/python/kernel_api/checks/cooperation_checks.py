import math

import numpy as np
from harness import filled
from numba import cuda, int32

ALL = 0xFFFFFFFF


def check_grid_covers_three_dimensions():
    def kernel(out):
        x, y, z = cuda.grid(3)
        width, height, _ = cuda.gridsize(3)
        out[(z * height + y) * width + x] = 100 * z + 10 * y + x

    expected = [100 * z + 10 * y + x for z in range(2) for y in range(3) for x in range(4)]
    assert filled(kernel, 24, launch=((2, 3, 1), (2, 1, 2))) == expected


def check_shared_memory_crosses_warps_at_a_barrier():
    def kernel(out):
        staged = cuda.shared.array(64, int32)
        staged[cuda.threadIdx.x] = cuda.threadIdx.x
        cuda.syncthreads()
        out[cuda.threadIdx.x] = staged[-1 - cuda.threadIdx.x]

    assert filled(kernel, 64, launch=(1, 64)) == list(range(63, -1, -1))


def check_barriers_that_vote():
    def kernel(out):
        t = cuda.threadIdx.x
        out[0], out[1], out[2] = cuda.syncthreads_count(t % 3), cuda.syncthreads_and(t), cuda.syncthreads_or(t // 65)

    assert filled(kernel, 3, launch=(1, 66)) == [44, 0, 1]


def check_grid_sync():
    def kernel(out):
        out[cuda.blockIdx.x] = cuda.blockIdx.x + 1
        cuda.cg.this_grid().sync()
        out[3 + cuda.blockIdx.x] = out[2 - cuda.blockIdx.x]

    assert filled(kernel, 6, launch=(3, 1)) == [1, 2, 3, 3, 2, 1]


def check_integer_atomics():
    def kernel(out):
        t = cuda.grid(1)
        cuda.atomic.add(out, 0, t)
        cuda.atomic.sub(out, 1, 1)
        cuda.atomic.max(out, 2, 2**32 - 1 - t)
        cuda.atomic.or_(out, 3, 1 << t % 5)
        cuda.atomic.inc(out, 4, 9)
        cuda.atomic.dec(out, 5, 9)
        if cuda.atomic.cas(out, 6, 0, 1) == 0:
            cuda.atomic.add(out, -1, 1)

    assert filled(kernel, 8, np.uint32, launch=(2, 32)) == [2016, 2**32 - 64, 2**32 - 1, 31, 4, 6, 1, 1]


def check_float_extremes_and_nan():
    @cuda.jit
    def kernel(table):
        value = math.nan if cuda.threadIdx.x == 3 else cuda.threadIdx.x
        for column in range(2):
            cuda.atomic.max(table, (0, column), value)
            cuda.atomic.nanmin(table, (1, column), value)

    table = np.float32([[5, math.nan], [5, math.nan]])
    kernel[1, 40](table)
    np.testing.assert_array_equal(table, [[39, math.nan], [0, 0]])


def check_a_spin_lock_lets_every_thread_through():
    def kernel(out):
        while cuda.atomic.compare_and_swap(out, 0, 1) != 0:
            pass
        cuda.threadfence()
        out[1] += 1
        cuda.threadfence()
        cuda.atomic.exch(out, 0, 0)

    assert filled(kernel, 2, launch=(2, 40)) == [0, 80]


def check_shuffles():
    def kernel(out):
        lane, value = cuda.laneid, cuda.laneid + 0.1
        out[lane] = cuda.shfl_sync(ALL, value, 5)
        out[32 + lane] = cuda.shfl_up_sync(ALL, value, 2)
        out[64 + lane] = cuda.shfl_down_sync(ALL, value, delta=2)
        out[96 + lane] = cuda.shfl_xor_sync(ALL, value, 1)

    sources = [5] * 32 + [0, 1, *range(30)] + [*range(2, 32), 30, 31] + [lane ^ 1 for lane in range(32)]
    assert filled(kernel, 128, float, launch=(1, 32)) == [source + 0.1 for source in sources]


def check_votes_and_matches():
    def kernel(out):
        lane = cuda.laneid
        ballot, peers = cuda.ballot_sync(ALL, lane >= 30), cuda.match_any_sync(ALL, lane // 4)
        votes = cuda.all_sync(ALL, lane) + 2 * cuda.any_sync(ALL, lane) + 4 * cuda.eq_sync(ALL, lane > 40)
        _, same = cuda.match_all_sync(ALL, 1.5)
        if lane == 5:
            out[0], out[1], out[2], out[3], out[4] = ballot, peers, votes, same, cuda.lanemask_lt()
            out[5] = cuda.activemask()

    assert filled(kernel, 6, launch=(1, 32)) == [-(2**30), 0xF0, 6, 1, 31, 32]
