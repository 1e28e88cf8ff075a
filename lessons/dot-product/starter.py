"""Dot product."""

import numpy as np
from numba import cuda


def solve(a, b, total, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    a = cuda.to_device(np.array([2.0, -2.0, -2.0, -1.0, -2.0], np.float32))
    b = cuda.to_device(np.array([2.0, 2.0, 0.0, -2.0, -2.0], np.float32))
    total = cuda.to_device(np.zeros(1, np.float32))
    solve(a, b, total, 5)
    print("expected: 6")
    print("total:   ", *(f"{value:.3g}" for value in total.copy_to_host().flat))
