"""Bias, swish and residual: right, and slow."""

import math

import numpy as np
from numba import cuda, float32


@cuda.jit
def add_bias(x, bias, y, rows, cols):
    col, row = cuda.grid(2)
    if col < cols:
        y[row, col] = x[row, col] + bias[col]


@cuda.jit
def swish(y, rows, cols):
    col, row = cuda.grid(2)
    if col < cols:
        y[row, col] = y[row, col] / (float32(1) + math.exp(-y[row, col]))


@cuda.jit
def add_input(x, y, rows, cols):
    col, row = cuda.grid(2)
    if col < cols:
        y[row, col] += x[row, col]


def solve(x, bias, y, rows, cols):
    grid = ((cols + 255) // 256, rows)
    add_bias[grid, 256](x, bias, y, rows, cols)
    swish[grid, 256](y, rows, cols)
    add_input[grid, 256](x, y, rows, cols)


if __name__ == "__main__":
    x = cuda.to_device(np.array([[-0.8, -0.5, 0.6], [0.2, -0.8, -0.1]], np.float32))
    bias = cuda.to_device(np.array([0.0, -0.7, 0.5], np.float32))
    y = cuda.device_array((2, 3), np.float32)
    solve(x, bias, y, 2, 3)
    print("expected: -1.05 -0.778 1.43 0.31 -1.07 0.139")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
