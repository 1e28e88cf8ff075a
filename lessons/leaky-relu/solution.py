"""Leaky ReLU."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def activate(x, y, n):
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        value = x[i]
        y[i] = value if value > 0 else value * float32(0.125)


def solve(x, y, n):
    activate[min((n + 255) // 256, 2048), 256](x, y, n)


if __name__ == "__main__":
    x = cuda.to_device(np.array([-0.8, -0.5, 0.6, 0.2, -0.8, -0.1], np.float32))
    y = cuda.device_array(6, np.float32)
    solve(x, y, 6)
    print("expected: -0.1 -0.0625 0.6 0.2 -0.1 -0.0125")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
