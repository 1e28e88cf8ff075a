"""Rotate a picture."""

import numpy as np
from numba import cuda


def solve(image, turned, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    image = cuda.to_device(np.array([[81.0, 8.0, 17.0], [23.0, 18.0, 80.0]], np.float32))
    turned = cuda.device_array((3, 2), np.float32)
    solve(image, turned, 2, 3)
    print("expected: 23 81 18 8 80 17")
    print("turned:  ", *(f"{value:.3g}" for value in turned.copy_to_host().flat))
