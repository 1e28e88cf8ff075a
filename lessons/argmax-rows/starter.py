"""The best of each row."""

import numpy as np
from numba import cuda


def solve(scores, best, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    scores = cuda.to_device(
        np.array([[-10.0, -46.0, -42.0, -39.0], [-41.0, -10.0, -7.0, -21.0], [-49.0, -46.0, -34.0, -29.0]], np.float32)
    )
    best = cuda.device_array(3, np.int32)
    solve(scores, best, 3, 4)
    print("expected: 0 2 3")
    print("best:    ", *best.copy_to_host().flat)
