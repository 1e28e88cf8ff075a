"""Column sums."""

import numpy as np
from numba import cuda


def solve(a, sums, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    a = cuda.to_device(np.array([[8, 0, 1, 2], [1, 8, 8, 5], [0, 0, 3, 4]], np.int32))
    sums = cuda.to_device(np.zeros(4, np.int32))
    solve(a, sums, 3, 4)
    print("expected: 9 8 12 11")
    print("sums:    ", *sums.copy_to_host().flat)
