"""The best of each row: right, and slow."""

import math

import numpy as np
from numba import cuda, float32, int32


@cuda.jit
def choose(scores, best, rows, cols):
    row = cuda.grid(1)
    if row < rows:
        top, where = float32(-math.inf), int32(cols)
        for col in range(cols):
            if scores[row, col] > top:
                top, where = scores[row, col], int32(col)
        best[row] = where


def solve(scores, best, rows, cols):
    choose[(rows + 255) // 256, 256](scores, best, rows, cols)


if __name__ == "__main__":
    scores = cuda.to_device(
        np.array([[-10.0, -46.0, -42.0, -39.0], [-41.0, -10.0, -7.0, -21.0], [-49.0, -46.0, -34.0, -29.0]], np.float32)
    )
    best = cuda.device_array(3, np.int32)
    solve(scores, best, 3, 4)
    print("expected: 0 2 3")
    print("best:    ", *best.copy_to_host().flat)
