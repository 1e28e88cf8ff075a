"""Running totals of a million numbers."""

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


# The sum of this thread's value and those of all the threads before it in the block.
@cuda.jit(device=True)
def block_scan(value):
    ends = cuda.shared.array(32, int32)
    lane, warp = cuda.threadIdx.x % 32, cuda.threadIdx.x // 32
    value = warp_scan(value, lane)
    if lane == 31:
        ends[warp] = value
    cuda.syncthreads()
    if warp == 0:
        ends[lane] = warp_scan(ends[lane], lane)
    cuda.syncthreads()
    return value + (ends[warp - 1] if warp > 0 else 0)


# TODO: scan the tiles, scan their totals, and add those back.
@cuda.jit
def scan(values, totals, n):
    total = 0
    for i in range(n):
        total += values[i]
        totals[i] = total


def solve(values, totals, n):
    scan[1, 1](values, totals, n)


if __name__ == "__main__":
    n = 1_048_576
    values = cuda.to_device((np.arange(n) % 3).astype(np.int32))
    totals = cuda.device_array(n, np.int32)
    solve(values, totals, n)
    result = totals.copy_to_host().ravel()
    print("totals:", result[0], result[1], "...", result[-1])
