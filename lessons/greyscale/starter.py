"""Colour to grey."""

import numpy as np
from numba import cuda


def solve(image, grey, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    image = cuda.to_device(np.array([[[207, 21, 45], [60, 46, 205]], [[222, 149, 10], [24, 85, 110]]], np.uint8))
    grey = cuda.device_array((2, 2), np.uint8)
    solve(image, grey, 2, 2)
    print("expected: 79 68 155 69")
    print("grey:    ", *grey.copy_to_host().flat)
