"""Colour to grey."""

import numpy as np
from numba import cuda

EACH = 4  # Pixels for each thread, so that fewer blocks need starting.


@cuda.jit
def to_grey(image, grey, rows, cols):
    row = cuda.blockIdx.y
    for k in range(EACH):
        col = (cuda.blockIdx.x * EACH + k) * cuda.blockDim.x + cuda.threadIdx.x
        if col < cols:
            grey[row, col] = (77 * image[row, col, 0] + 150 * image[row, col, 1] + 29 * image[row, col, 2]) >> 8


def solve(image, grey, rows, cols):
    width = 256 * EACH
    to_grey[((cols + width - 1) // width, rows), 256](image, grey, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(np.array([[[207, 21, 45], [60, 46, 205]], [[222, 149, 10], [24, 85, 110]]], np.uint8))
    grey = cuda.device_array((2, 2), np.uint8)
    solve(image, grey, 2, 2)
    print("expected: 79 68 155 69")
    print("grey:    ", *grey.copy_to_host().flat)
