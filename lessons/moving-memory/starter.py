"""A fading memory."""

import numpy as np
from numba import cuda


def solve(x, y, fade, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    x = cuda.to_device(np.array([[-0.8, -0.5, 0.6, 0.2], [-0.8, -0.1, 0.0, -0.7]], np.float32))
    y = cuda.device_array((2, 4), np.float32)
    solve(x, y, 0.8, 2, 4)
    print("expected: -0.8 -1.14 -0.312 -0.0496 -0.8 -0.74 -0.592 -1.17")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
