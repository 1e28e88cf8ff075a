"""Turn each row of scores into probabilities."""

import math

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF

WARPS = 8  # A block is 32 wide and WARPS high, and each warp has a row.


@cuda.jit(device=True)
def warp_max(value):
    for gap in (16, 8, 4, 2, 1):
        value = max(value, cuda.shfl_xor_sync(ALL_LANES, value, gap))
    return value


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit
def softmax(x, y, rows, cols):
    row = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if row < rows:
        top = float32(-math.inf)
        for col in range(cuda.threadIdx.x, cols, 32):
            top = max(top, x[row, col])
        top = float32(0)
        total = float32(0)
        for col in range(cuda.threadIdx.x, cols, 32):
            total += math.exp(x[row, col] - top)
        scale = float32(1) / warp_sum(total)
        for col in range(cuda.threadIdx.x, cols, 32):
            y[row, col] = math.exp(x[row, col] - top) * scale


def solve(x, y, rows, cols):
    grid, block = (rows + WARPS - 1) // WARPS, (32, WARPS)
    softmax[grid, block](x, y, rows, cols)


if __name__ == "__main__":
    rows, cols = 8192, 256
    x = cuda.to_device((np.arange(rows * cols) % 10 + 90).astype(np.float32).reshape(rows, cols))
    y = cuda.device_array((rows, cols), np.float32)
    solve(x, y, rows, cols)
    result = y.copy_to_host().ravel()
    print("y:", result[0], result[1], "...", result[-1])
