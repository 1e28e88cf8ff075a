"""Two legs of a journey."""

import math

import numpy as np
from numba import cuda, float32

TILE = 32
EACH = 4  # Rows for each thread.


@cuda.jit
def relax(cost, best, n):
    outward, onward = cuda.shared.array((TILE, TILE), float32), cuda.shared.array((TILE, TILE), float32)
    least = cuda.local.array(EACH, float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y * EACH
    row, col = cuda.blockIdx.y * TILE + y, cuda.blockIdx.x * TILE + x
    for r in range(EACH):
        least[r] = float32(math.inf)
    for start in range(0, n, TILE):
        for r in range(EACH):
            outward[y + r, x] = cost[row + r, start + x] if row + r < n and start + x < n else float32(math.inf)
            onward[y + r, x] = cost[start + y + r, col] if start + y + r < n and col < n else float32(math.inf)
        cuda.syncthreads()
        for k in range(TILE):
            second = onward[k, x]
            for r in range(EACH):
                least[r] = min(least[r], outward[y + r, k] + second)
        cuda.syncthreads()
    for r in range(EACH):
        if row + r < n and col < n:
            best[row + r, col] = least[r]


def solve(cost, best, n):
    tiles = (n + TILE - 1) // TILE
    relax[(tiles, tiles), (TILE, TILE // EACH)](cost, best, n)


if __name__ == "__main__":
    cost = cuda.to_device(np.array([[81.0, 9.0, 18.0], [24.0, 18.0, 80.0], [87.0, 58.0, 4.0]], np.float32))
    best = cuda.device_array((3, 3), np.float32)
    solve(cost, best, 3)
    print("expected: 33 27 22 42 33 42 82 62 8")
    print("best:    ", *(f"{value:.3g}" for value in best.copy_to_host().flat))
