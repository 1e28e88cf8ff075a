"""Keep the positive ones."""

import numpy as np
from numba import cuda, int32

ALL_LANES = 0xFFFFFFFF

THREADS = 1024


@cuda.jit
def count(values, counts, n):
    i = cuda.grid(1)
    found = cuda.syncthreads_count(int32(i < n and values[i] > 0))
    if cuda.threadIdx.x == 0:
        counts[cuda.blockIdx.x] = found


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit(device=True)
def warp_scan(value, lane):
    for gap in (1, 2, 4, 8, 16):
        below = cuda.shfl_up_sync(ALL_LANES, value, gap)
        if lane >= gap:
            value += below
    return value


@cuda.jit
def compact(values, counts, kept, n):
    ends, earlier = cuda.shared.array(32, int32), cuda.shared.array(32, int32)
    i, lane, warp = cuda.grid(1), cuda.threadIdx.x % 32, cuda.threadIdx.x // 32
    value = values[i] if i < n else int32(0)
    place, before = warp_scan(int32(value > 0), lane), int32(0)
    for block in range(cuda.threadIdx.x, cuda.blockIdx.x, THREADS):
        before += counts[block]
    before = warp_sum(before)
    if lane == 31:
        ends[warp], earlier[warp] = place, before
    cuda.syncthreads()
    place += warp_sum(int32(earlier[lane] + (ends[lane] if lane < warp else 0)))
    if value > 0:
        kept[place - 1] = value


def solve(values, kept, n):
    blocks = (n + THREADS - 1) // THREADS
    counts = cuda.device_array(blocks, np.int32)
    count[blocks, THREADS](values, counts, n)
    compact[blocks, THREADS](values, counts, kept, n)


if __name__ == "__main__":
    values = cuda.to_device(np.array([6, -8, -6, -5, -6, 6, 7, 2], np.int32))
    kept = cuda.to_device(np.zeros(8, np.int32))
    solve(values, kept, 8)
    print("expected: 6 6 7 2 0 0 0 0")
    print("kept:    ", *kept.copy_to_host().flat)
