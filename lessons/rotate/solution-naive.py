"""Rotate a picture: right, and slow."""

import numpy as np
from numba import cuda


@cuda.jit
def rotate(image, turned, rows, cols):
    col, row = cuda.grid(2)
    if row < rows and col < cols:
        turned[col, rows - 1 - row] = image[row, col]


def solve(image, turned, rows, cols):
    rotate[((cols + 31) // 32, (rows + 7) // 8), (32, 8)](image, turned, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(np.array([[81.0, 8.0, 17.0], [23.0, 18.0, 80.0]], np.float32))
    turned = cuda.device_array((3, 2), np.float32)
    solve(image, turned, 2, 3)
    print("expected: 23 81 18 8 80 17")
    print("turned:  ", *(f"{value:.3g}" for value in turned.copy_to_host().flat))
