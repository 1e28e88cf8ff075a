"""Dot product: right, and slow."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def dot(a, b, total, n):
    mine = float32(0)
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        mine += a[i] * b[i]
    cuda.atomic.add(total, 0, mine)


def solve(a, b, total, n):
    dot[min((n + 255) // 256, 256), 256](a, b, total, n)


if __name__ == "__main__":
    a = cuda.to_device(np.array([2.0, -2.0, -2.0, -1.0, -2.0], np.float32))
    b = cuda.to_device(np.array([2.0, 2.0, 0.0, -2.0, -2.0], np.float32))
    total = cuda.to_device(np.zeros(1, np.float32))
    solve(a, b, total, 5)
    print("expected: 6")
    print("total:   ", *(f"{value:.3g}" for value in total.copy_to_host().flat))
