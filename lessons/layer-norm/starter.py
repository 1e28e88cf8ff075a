"""Layer normalisation."""

import numpy as np
from numba import cuda


def solve(x, y, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    x = cuda.to_device(np.array([[2.2, 2.5, 3.6], [2.2, 1.2, 1.9]], np.float32))
    y = cuda.device_array((2, 3), np.float32)
    solve(x, y, 2, 3)
    print("expected: -0.94 -0.442 1.38 1.03 -1.35 0.317")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
