"""Many small products."""

import numpy as np
from numba import cuda


def solve(a, b, c, count, side):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    a = cuda.to_device(np.array([[[2.0, -3.0], [-2.0, -2.0]], [[-2.0, 2.0], [3.0, 1.0]]], np.float32))
    b = cuda.to_device(np.array([[[-3.0, -3.0], [-1.0, 0.0]], [[1.0, 0.0], [-2.0, -2.0]]], np.float32))
    c = cuda.device_array((2, 2, 2), np.float32)
    solve(a, b, c, 2, 2)
    print("expected: -3 -6 8 6 -6 -4 1 -2")
    print("c:       ", *(f"{value:.3g}" for value in c.copy_to_host().flat))
