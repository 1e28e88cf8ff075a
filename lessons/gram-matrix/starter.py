"""A tall, thin product."""

import numpy as np
from numba import cuda


def solve(x, gram, n, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    x = cuda.to_device(np.array([[2.0, -2.0], [-2.0, -1.0], [-2.0, 2.0], [2.0, 0.0]], np.float32))
    gram = cuda.to_device(np.zeros((2, 2), np.float32))
    solve(x, gram, 4, 2)
    print("expected: 16 -6 -6 9")
    print("gram:    ", *(f"{value:.3g}" for value in gram.copy_to_host().flat))
