"""Layer normalisation: right, and slow."""

import math

import numpy as np
from numba import cuda, float32


@cuda.jit
def normalise(x, y, rows, cols):
    row = cuda.grid(1)
    if row < rows:
        total, squares = float32(0), float32(0)
        for col in range(cols):
            total += x[row, col]
        mean = total / float32(cols)
        for col in range(cols):
            squares += (x[row, col] - mean) * (x[row, col] - mean)
        scale = float32(1) / math.sqrt(squares / float32(cols) + float32(0.001))
        for col in range(cols):
            y[row, col] = (x[row, col] - mean) * scale


def solve(x, y, rows, cols):
    normalise[(rows + 255) // 256, 256](x, y, rows, cols)


if __name__ == "__main__":
    x = cuda.to_device(np.array([[2.2, 2.5, 3.6], [2.2, 1.2, 1.9]], np.float32))
    y = cuda.device_array((2, 3), np.float32)
    solve(x, y, 2, 3)
    print("expected: -0.94 -0.442 1.38 1.03 -1.35 0.317")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
