"""Leaky ReLU."""

import numpy as np
from numba import cuda


def solve(x, y, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    x = cuda.to_device(np.array([-0.8, -0.5, 0.6, 0.2, -0.8, -0.1], np.float32))
    y = cuda.device_array(6, np.float32)
    solve(x, y, 6)
    print("expected: -0.1 -0.0625 0.6 0.2 -0.1 -0.0125")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
