"""Keep the positive ones: right, and slow."""

import numpy as np
from numba import cuda, int32

ALL_LANES = 0xFFFFFFFF

THREADS = 1024


@cuda.jit(device=True)
def warp_scan(value, lane):
    for gap in (1, 2, 4, 8, 16):
        below = cuda.shfl_up_sync(ALL_LANES, value, gap)
        if lane >= gap:
            value += below
    return value


@cuda.jit
def compact(values, kept, n):
    ends = cuda.shared.array(32, int32)
    lane, warp, start = cuda.threadIdx.x % 32, cuda.threadIdx.x // 32, 0
    for first in range(0, n, THREADS):
        value = values[first + cuda.threadIdx.x] if first + cuda.threadIdx.x < n else int32(0)
        place = warp_scan(int32(value > 0), lane)
        if lane == 31:
            ends[warp] = place
        cuda.syncthreads()
        totals = warp_scan(ends[lane], lane)
        place += start + cuda.shfl_sync(ALL_LANES, totals - ends[lane], warp)
        if value > 0:
            kept[place - 1] = value
        start += cuda.shfl_sync(ALL_LANES, totals, 31)
        cuda.syncthreads()


def solve(values, kept, n):
    compact[1, THREADS](values, kept, n)


if __name__ == "__main__":
    values = cuda.to_device(np.array([6, -8, -6, -5, -6, 6, 7, 2], np.int32))
    kept = cuda.to_device(np.zeros(8, np.int32))
    solve(values, kept, 8)
    print("expected: 6 6 7 2 0 0 0 0")
    print("kept:    ", *kept.copy_to_host().flat)
