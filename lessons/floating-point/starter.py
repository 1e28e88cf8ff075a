"""Add up a million small floats."""

import numpy as np
from numba import cuda

THREADS = 256


@cuda.jit
def add_up(x, total, n):
    # TODO: add in an order that keeps the digits.
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        cuda.atomic.add(total, 0, x[i])


def solve(x, total, n):
    add_up[min((n + THREADS - 1) // THREADS, 256), THREADS](x, total, n)


if __name__ == "__main__":
    n = 1_000_000
    x = cuda.to_device(np.full(n, 0.1, np.float32))
    total = cuda.to_device(np.zeros(1, np.float32))
    solve(x, total, n)
    print("total:", total.copy_to_host()[0])
