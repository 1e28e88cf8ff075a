"""Sort each row."""

import numpy as np
from numba import cuda


def solve(a, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    a = cuda.to_device(np.array([[811, 85, 179, 236, 181], [801, 869, 582, 39, 94]], np.int32))
    solve(a, 2, 5)
    print("expected: 85 179 181 236 811 39 94 582 801 869")
    print("a:       ", *a.copy_to_host().flat)
