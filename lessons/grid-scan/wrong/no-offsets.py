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


@cuda.jit
def scan_tiles(values, totals, sums, n):
    i = cuda.grid(1)
    total = block_scan(values[i] if i < n else int32(0))
    if i < n:
        totals[i] = total
    if cuda.threadIdx.x == THREADS - 1:
        sums[cuda.blockIdx.x] = total


@cuda.jit
def add_earlier(totals, running, n):
    i = cuda.grid(1)
    if cuda.blockIdx.x > 0 and i < n:
        totals[i] += running[cuda.blockIdx.x - 1]


def solve(values, totals, n):
    tiles = (n + THREADS - 1) // THREADS
    sums = cuda.device_array(tiles, np.int32)
    running = cuda.device_array(tiles, np.int32)
    whole = cuda.device_array(1, np.int32)
    scan_tiles[tiles, THREADS](values, totals, sums, n)
    scan_tiles[1, THREADS](sums, running, whole, tiles)


if __name__ == "__main__":
    n = 1_048_576
    values = cuda.to_device((np.arange(n) % 3).astype(np.int32))
    totals = cuda.device_array(n, np.int32)
    solve(values, totals, n)
    result = totals.copy_to_host().ravel()
    print("totals:", result[0], result[1], "...", result[-1])
