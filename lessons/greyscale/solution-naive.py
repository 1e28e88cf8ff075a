"""Colour to grey: right, and slow."""

import numpy as np
from numba import cuda


@cuda.jit
def to_grey(image, grey, rows, cols):
    row = cuda.grid(1)
    if row < rows:
        for col in range(cols):
            grey[row, col] = (77 * image[row, col, 0] + 150 * image[row, col, 1] + 29 * image[row, col, 2]) >> 8


def solve(image, grey, rows, cols):
    to_grey[(rows + 255) // 256, 256](image, grey, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(np.array([[[207, 21, 45], [60, 46, 205]], [[222, 149, 10], [24, 85, 110]]], np.uint8))
    grey = cuda.device_array((2, 2), np.uint8)
    solve(image, grey, 2, 2)
    print("expected: 79 68 155 69")
    print("grey:    ", *grey.copy_to_host().flat)
