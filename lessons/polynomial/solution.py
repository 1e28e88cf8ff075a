"""A polynomial."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def evaluate(x, c, y, n, terms):
    i = cuda.grid(1)
    if i < n:
        point, total = x[i], float32(0)
        for k in range(terms - 1, -1, -1):
            total = total * point + c[k]
        y[i] = total


def solve(x, c, y, n, terms):
    evaluate[(n + 255) // 256, 256](x, c, y, n, terms)


if __name__ == "__main__":
    x = cuda.to_device(np.array([-0.8, -0.5, 0.6, 0.2], np.float32))
    c = cuda.to_device(np.array([-0.8, -0.1, 0.0], np.float32))
    y = cuda.device_array(4, np.float32)
    solve(x, c, y, 4, 3)
    print("expected: -0.72 -0.75 -0.86 -0.82")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
