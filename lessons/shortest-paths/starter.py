"""Two legs of a journey."""

import numpy as np
from numba import cuda


def solve(cost, best, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    cost = cuda.to_device(np.array([[81.0, 9.0, 18.0], [24.0, 18.0, 80.0], [87.0, 58.0, 4.0]], np.float32))
    best = cuda.device_array((3, 3), np.float32)
    solve(cost, best, 3)
    print("expected: 33 27 22 42 33 42 82 62 8")
    print("best:    ", *(f"{value:.3g}" for value in best.copy_to_host().flat))
