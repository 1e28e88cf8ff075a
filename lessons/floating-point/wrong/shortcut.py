"""Add up a million small floats."""

import numpy as np
from numba import cuda, float32, float64

THREADS = 256


@cuda.jit
def add_up(x, total, n):
    part = cuda.shared.array(THREADS, float32)
    t = cuda.threadIdx.x
    mine = float64(0)
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        mine += x[i]
    part[t] = mine
    for half in (128, 64, 32, 16, 8, 4, 2, 1):
        cuda.syncthreads()
        if t < half:
            part[t] = part[t] + part[t + half]
    if t == 0:
        cuda.atomic.add(total, 0, part[0])


def solve(x, total, n):
    add_up[min((n + THREADS - 1) // THREADS, 256), THREADS](x, total, n)


if __name__ == "__main__":
    n = 1_000_000
    x = cuda.to_device(np.full(n, 0.1, np.float32))
    total = cuda.to_device(np.zeros(1, np.float32))
    solve(x, total, n)
    print("total:", total.copy_to_host()[0])
