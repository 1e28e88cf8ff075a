"""Two legs of a journey: right, and slow."""

import math

import numpy as np
from numba import cuda, float32


@cuda.jit
def relax(cost, best, n):
    col, row = cuda.grid(2)
    if row < n and col < n:
        best[row, col] = float32(math.inf)
        for k in range(n):
            best[row, col] = min(best[row, col], cost[row, k] + cost[k, col])


def solve(cost, best, n):
    relax[((n + 15) // 16, (n + 15) // 16), (16, 16)](cost, best, n)


if __name__ == "__main__":
    cost = cuda.to_device(np.array([[81.0, 9.0, 18.0], [24.0, 18.0, 80.0], [87.0, 58.0, 4.0]], np.float32))
    best = cuda.device_array((3, 3), np.float32)
    solve(cost, best, 3)
    print("expected: 33 27 22 42 33 42 82 62 8")
    print("best:    ", *(f"{value:.3g}" for value in best.copy_to_host().flat))
