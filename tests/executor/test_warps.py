"""Waiting, spinning, faults and the counts, on kernels small enough to work out by hand."""

import numpy as np
import pytest
from numba import float32, float64, int32

from gputui.languages.python.kernel_api import NAMES
from gputui.runtime.errors import CudaError

cuda = type(np)("cuda")
vars(cuda).update(NAMES)
FULL = 0xFFFFFFFF


def test_a_spin_lock_is_passed_between_lanes_warps_and_blocks(gpu):
    def count(lock, total):
        while cuda.atomic.cas(lock, 0, 0, 1) != 0:
            pass
        total[0] += 1
        cuda.threadfence()
        cuda.atomic.exch(lock, 0, 0)

    total = np.zeros(1, np.int32)
    gpu.run(count, 5, 70, np.zeros(1, np.int32), total)
    assert total[0] == 350


def test_a_block_can_wait_for_a_later_one(gpu):
    def relay(turn, order):
        if cuda.threadIdx.x == 0:
            while cuda.atomic.add(turn, 0, 0) != cuda.gridDim.x - 1 - cuda.blockIdx.x:
                pass
            order[turn[0]] = cuda.blockIdx.x
            cuda.atomic.add(turn, 0, 1)
        cuda.syncthreads()

    order = np.zeros(6, np.int32)
    gpu.run(relay, 6, 64, np.zeros(1, np.int32), order)
    assert order.tolist() == [5, 4, 3, 2, 1, 0]


def test_a_lock_that_is_never_released_is_a_deadlock(gpu):
    def hoard(lock):
        while cuda.atomic.cas(lock, 0, 0, 1) != 0:
            pass

    with pytest.raises(CudaError) as caught:
        gpu.run(hoard, 3, 64, np.zeros(1, np.int32))
    assert caught.value.problem.kind == "deadlock"
    assert caught.value.problem.places[0].line == hoard.__code__.co_firstlineno + 1


def test_a_shuffle_waits_for_lanes_that_are_still_spinning(gpu):
    def gather(lock, out):
        while cuda.atomic.cas(lock, 0, 0, 1) != 0:
            pass
        mine = 10 * cuda.laneid
        cuda.atomic.exch(lock, 0, 0)
        out[cuda.laneid] = cuda.shfl_xor_sync(FULL, mine, 31)

    out = np.zeros(32, np.int64)
    gpu.run(gather, 1, 32, np.zeros(1, np.int32), out)
    assert out.tolist() == list(range(310, -1, -10))


def test_lanes_meet_again_after_a_loop_of_uneven_length(gpu):
    def uneven(x, masks):
        for _ in range(cuda.laneid):
            x[cuda.laneid] = x[cuda.laneid] * 3 % 1001
        masks[cuda.laneid] = cuda.activemask()

    masks = np.zeros(32, np.uint32)
    gpu.run(uneven, 1, 32, np.ones(32, np.int32), masks)
    assert set(masks.tolist()) == {FULL}


def test_the_lowest_faulting_block_is_the_one_reported(make_gpu):
    def overrun(x):
        x[cuda.grid(1)] = 1

    with pytest.raises(
        CudaError, match=r"thread \(5, 0, 0\) of block \(1000, 0, 0\) wrote x\[64005\].*64,005 elements"
    ):
        make_gpu(cores=4, strict_bounds=True).run(overrun, 4000, 64, np.zeros(64005, np.int32))


def test_one_core_and_many_give_the_same_counts_and_time(make_gpu):
    def collatz(x):
        n, steps = cuda.grid(1) + 1, 0
        while n > 1:
            n, steps = (3 * n + 1 if n & 1 else n >> 1), steps + 1
        x[cuda.grid(1) * 7 % x.size] = steps

    results = [np.zeros(128 * 400, np.int32) for _ in range(2)]
    one, many = (make_gpu(cores=cores).run(collatz, 400, 128, x) for cores, x in zip((1, 4), results, strict=True))
    assert (one.analysis, one.ns) == (many.analysis, many.ns)
    np.testing.assert_array_equal(*results)


def test_sampling_scales_the_counts(make_gpu):
    def fill(x):
        x[cuda.grid(1)] = 1

    whole, part = np.zeros((2, 2048 * 256), np.int32)
    exact, estimate = make_gpu().run(fill, 2048, 256, whole), make_gpu(sample=True).run(fill, 2048, 256, part)
    assert part.sum() == 256 * 256
    assert estimate.analysis.counters == exact.analysis.counters


@pytest.mark.parametrize(
    ("stride", "offset", "sectors"), [(1, 0, 4), (1, 1, 5), (2, 0, 8), (8, 0, 32), (0, 0, 1), (-1, 31, 4)]
)
def test_sectors_of_one_request(make_gpu, stride, offset, sectors):
    def read(x, out):
        out[cuda.laneid] = x[cuda.laneid * stride + offset]

    counters = make_gpu().run(read, 1, 32, np.zeros(512, np.float32), np.zeros(32, np.float32)).analysis.counters
    assert (counters.global_load_requests, counters.global_load_sectors) == (1, sectors)


@pytest.mark.parametrize(
    ("type_", "stride", "wavefronts"),
    [(int32, 1, 1), (int32, 0, 1), (int32, 2, 2), (float32, 32, 32), (int32, 33, 1), (float64, 1, 2), (float64, 2, 4)],
)
def test_bank_conflicts_of_one_request(make_gpu, type_, stride, wavefronts):
    def read(out):
        tile = cuda.shared.array(2048, type_)
        tile[cuda.laneid] = out[0]
        cuda.syncthreads()
        out[cuda.laneid] = tile[cuda.laneid * stride]

    counters = make_gpu().run(read, 1, 32, np.zeros(32)).analysis.counters
    assert (counters.shared_load_requests, counters.shared_load_wavefronts) == (1, wavefronts)
