"""Matrix times vector: right, and slow."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def multiply(a, x, y, rows, cols):
    row = cuda.grid(1)
    if row < rows:
        total = float32(0)
        for col in range(cols):
            total += a[row, col] * x[col]
        y[row] = total


def solve(a, x, y, rows, cols):
    multiply[(rows + 255) // 256, 256](a, x, y, rows, cols)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[-0.8, -0.5, 0.6], [0.2, -0.8, -0.1]], np.float32))
    x = cuda.to_device(np.array([0.0, -0.7, 0.5], np.float32))
    y = cuda.device_array(2, np.float32)
    solve(a, x, y, 2, 3)
    print("expected: 0.65 0.51")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
