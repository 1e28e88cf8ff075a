"""Reverse in place."""

import numpy as np
from numba import cuda


def solve(values, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    values = cuda.to_device(np.array([81, 8, 17, 23, 18, 80, 86], np.int32))
    solve(values, 7)
    print("expected: 86 80 18 23 17 8 81")
    print("values:  ", *values.copy_to_host().flat)
