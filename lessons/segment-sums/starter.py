"""Sums by sorted key."""

import numpy as np
from numba import cuda


def solve(keys, values, sums, n, groups):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    keys = cuda.to_device(np.array([0, 0, 0, 0, 1, 2, 2, 2], np.int32))
    values = cuda.to_device(np.array([0, 0, 3, 4, 6, 4, 2, 1], np.int32))
    sums = cuda.to_device(np.zeros(3, np.int32))
    solve(keys, values, sums, 8, 3)
    print("expected: 7 6 7")
    print("sums:    ", *sums.copy_to_host().flat)
