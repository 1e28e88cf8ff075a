"""A joint histogram."""

import numpy as np
from numba import cuda


def solve(a, b, counts, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    a = cuda.to_device(np.array([207, 21, 45, 60, 46, 205], np.uint8))
    b = cuda.to_device(np.array([222, 149, 10, 24, 85, 110], np.uint8))
    counts = cuda.to_device(np.zeros((4, 4), np.int32))
    solve(a, b, counts, 6)
    print("expected: 2 1 1 0 0 0 0 0 0 0 0 0 0 1 0 1")
    print("counts:  ", *counts.copy_to_host().flat)
