"""The best of each row."""

import math

import numpy as np
from numba import cuda, float32, int32

ALL_LANES = 0xFFFFFFFF

WARPS = 8


@cuda.jit
def choose(scores, best, rows, cols):
    row = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if row < rows:
        top, where = float32(-math.inf), int32(cols)
        for col in range(cuda.threadIdx.x, cols, 32):
            if scores[row, col] > top:
                top, where = scores[row, col], int32(col)
        for gap in (16, 8, 4, 2, 1):
            other = cuda.shfl_xor_sync(ALL_LANES, top, gap)
            there = cuda.shfl_xor_sync(ALL_LANES, where, gap)
            if other > top or (other == top and there < where):
                top, where = other, there
        if cuda.threadIdx.x == 0:
            best[row] = where


def solve(scores, best, rows, cols):
    choose[(rows + WARPS - 1) // WARPS, (32, WARPS)](scores, best, rows, cols)


if __name__ == "__main__":
    scores = cuda.to_device(
        np.array([[-10.0, -46.0, -42.0, -39.0], [-41.0, -10.0, -7.0, -21.0], [-49.0, -46.0, -34.0, -29.0]], np.float32)
    )
    best = cuda.device_array(3, np.int32)
    solve(scores, best, 3, 4)
    print("expected: 0 2 3")
    print("best:    ", *best.copy_to_host().flat)
