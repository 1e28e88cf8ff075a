"""The slope of a landscape: each height's right neighbour, less itself."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def differences(heights, slope, rows, cols):
    col, row = cuda.grid(2)
    if row < rows and col < cols:
        slope[row, col] = heights[row, col + 1] - heights[row, col] if col + 1 < cols else float32(0)


def solve(heights, slope, rows, cols):
    differences[((cols + 31) // 32, (rows + 7) // 8), (32, 8)](heights, slope, rows, cols)


if __name__ == "__main__":
    rows, cols = 256, 256
    heights = cuda.to_device((np.arange(rows * cols) % 7).astype(np.float32).reshape(rows, cols))
    slope = cuda.device_array((rows, cols), np.float32)
    solve(heights, slope, rows, cols)
    result = slope.copy_to_host().ravel()
    print("slope:", result[0], result[1], "...", result[-1])
