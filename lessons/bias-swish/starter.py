"""Bias, swish and residual."""

import numpy as np
from numba import cuda


def solve(x, bias, y, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    x = cuda.to_device(np.array([[-0.8, -0.5, 0.6], [0.2, -0.8, -0.1]], np.float32))
    bias = cuda.to_device(np.array([0.0, -0.7, 0.5], np.float32))
    y = cuda.device_array((2, 3), np.float32)
    solve(x, bias, y, 2, 3)
    print("expected: -1.05 -0.778 1.43 0.31 -1.07 0.139")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
