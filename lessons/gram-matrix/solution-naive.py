"""A tall, thin product: right, and slow."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def accumulate(x, gram, n, cols):
    i, j = cuda.threadIdx.y, cuda.threadIdx.x
    total = float32(0)
    for row in range(n):
        total += x[row, i] * x[row, j]
    gram[i, j] = total


def solve(x, gram, n, cols):
    accumulate[1, (cols, cols)](x, gram, n, cols)


if __name__ == "__main__":
    x = cuda.to_device(np.array([[2.0, -2.0], [-2.0, -1.0], [-2.0, 2.0], [2.0, 0.0]], np.float32))
    gram = cuda.to_device(np.zeros((2, 2), np.float32))
    solve(x, gram, 4, 2)
    print("expected: 16 -6 -6 9")
    print("gram:    ", *(f"{value:.3g}" for value in gram.copy_to_host().flat))
