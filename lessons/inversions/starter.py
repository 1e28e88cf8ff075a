"""Count the inversions."""

import numpy as np
from numba import cuda


def solve(x, total, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    x = cuda.to_device(np.array([-0.8, -0.5, 0.6, 0.2, -0.8], np.float32))
    total = cuda.to_device(np.zeros(1, np.int32))
    solve(x, total, 5)
    print("expected: 4")
    print("total:   ", *total.copy_to_host().flat)
