"""A wide blur."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def sum_across(image, strips, rows, cols, side):
    col, row = cuda.grid(2)
    if row < rows + side - 1 and col < cols:
        total = float32(0)
        for x in range(side):
            total += image[row, col + x]
        strips[row, col] = total


@cuda.jit
def sum_down(strips, blurred, rows, cols, side):
    col, row = cuda.grid(2)
    if row < rows and col < cols:
        total = float32(0)
        for y in range(side):
            total += strips[row + y, col]
        blurred[row, col] = total


def solve(image, blurred, rows, cols, side):
    height = rows + side - 1
    strips = cuda.device_array((height, cols), np.float32)
    sum_across[((cols + 31) // 32, (height + 7) // 8), (32, 8)](image, strips, rows, cols, side)
    sum_down[((cols + 31) // 32, (rows + 7) // 8), (32, 8)](strips, blurred, rows, cols, side)


if __name__ == "__main__":
    image = cuda.to_device(np.array([[8.0, 0.0, 1.0], [2.0, 1.0, 8.0], [8.0, 5.0, 0.0]], np.float32))
    blurred = cuda.device_array((2, 2), np.float32)
    solve(image, blurred, 2, 2, 2)
    print("expected: 11 10 16 14")
    print("blurred: ", *(f"{value:.3g}" for value in blurred.copy_to_host().flat))
