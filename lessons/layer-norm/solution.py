"""Layer normalisation."""

import math

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF

WARPS = 8


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit
def normalise(x, y, rows, cols):
    row = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if row < rows:
        total, squares = float32(0), float32(0)
        for col in range(cuda.threadIdx.x, cols, 32):
            total += x[row, col]
        mean = warp_sum(total) / float32(cols)
        for col in range(cuda.threadIdx.x, cols, 32):
            squares += (x[row, col] - mean) * (x[row, col] - mean)
        scale = float32(1) / math.sqrt(warp_sum(squares) / float32(cols) + float32(0.001))
        for col in range(cuda.threadIdx.x, cols, 32):
            y[row, col] = (x[row, col] - mean) * scale


def solve(x, y, rows, cols):
    normalise[(rows + WARPS - 1) // WARPS, (32, WARPS)](x, y, rows, cols)


if __name__ == "__main__":
    x = cuda.to_device(np.array([[2.2, 2.5, 3.6], [2.2, 1.2, 1.9]], np.float32))
    y = cuda.device_array((2, 3), np.float32)
    solve(x, y, 2, 3)
    print("expected: -0.94 -0.442 1.38 1.03 -1.35 0.317")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
