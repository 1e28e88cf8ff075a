"""Keep the positive ones."""

import numpy as np
from numba import cuda


def solve(values, kept, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    values = cuda.to_device(np.array([6, -8, -6, -5, -6, 6, 7, 2], np.int32))
    kept = cuda.to_device(np.zeros(8, np.int32))
    solve(values, kept, 8)
    print("expected: 6 6 7 2 0 0 0 0")
    print("kept:    ", *kept.copy_to_host().flat)
