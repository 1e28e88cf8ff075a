"""Count the peaks in each stretch of 256 heights."""

import numpy as np
from numba import cuda, float32

THREADS = 256


# TODO: find the two races with F4, and mend them.
@cuda.jit
def count_peaks(heights, peaks, n):
    tile = cuda.shared.array(THREADS, float32)
    t, i = cuda.threadIdx.x, cuda.grid(1)
    tile[t] = heights[i] if i < n else float32(0)
    if 0 < t < THREADS - 1 and i + 1 < n and tile[t - 1] < tile[t] > tile[t + 1]:
        peaks[0] += 1


def solve(heights, peaks, n):
    count_peaks[(n + THREADS - 1) // THREADS, THREADS](heights, peaks, n)


if __name__ == "__main__":
    n = 65_536
    heights = cuda.to_device((np.arange(n) * 37 % 101).astype(np.float32))
    peaks = cuda.to_device(np.zeros(1, np.int32))
    solve(heights, peaks, n)
    print("peaks:", peaks.copy_to_host()[0])
