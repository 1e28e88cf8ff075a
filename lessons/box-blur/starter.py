"""A wide blur."""

import numpy as np
from numba import cuda


def solve(image, blurred, rows, cols, side):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    image = cuda.to_device(np.array([[8.0, 0.0, 1.0], [2.0, 1.0, 8.0], [8.0, 5.0, 0.0]], np.float32))
    blurred = cuda.device_array((2, 2), np.float32)
    solve(image, blurred, 2, 2, 2)
    print("expected: 11 10 16 14")
    print("blurred: ", *(f"{value:.3g}" for value in blurred.copy_to_host().flat))
