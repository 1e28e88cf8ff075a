"""Running totals by row."""

import numpy as np
from numba import cuda


def solve(a, totals, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    a = cuda.to_device(np.array([[8, 0, 1, 2, 1], [8, 8, 5, 0, 0]], np.int32))
    totals = cuda.device_array((2, 5), np.int32)
    solve(a, totals, 2, 5)
    print("expected: 8 8 9 11 12 8 16 21 21 21")
    print("totals:  ", *totals.copy_to_host().flat)
