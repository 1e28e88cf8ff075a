"""A matrix product in which each thread makes several outputs."""

import numpy as np
from numba import cuda, float32

TILE = 32
EACH = 4


@cuda.jit
def multiply(a, b, c, n):
    tile_a, tile_b = cuda.shared.array((TILE, TILE), float32), cuda.shared.array((TILE, TILE), float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y * EACH
    row, col = cuda.blockIdx.y * TILE + y, cuda.blockIdx.x * TILE + x
    totals = cuda.local.array(EACH, float32)
    for r in range(EACH):
        totals[r] = float32(0)
    for start in range(0, n, TILE):
        for r in range(EACH):
            tile_a[y + r, x] = a[row + r, start + x] if row + r < n and start + x < n else float32(0)
            tile_b[y + r, x] = b[start + y + r, col] if start + y + r < n and col < n else float32(0)
        cuda.syncthreads()
        k = 0  # A while loop, since range would cost more than the arithmetic here.
        while k < TILE:
            right = tile_b[k, x]
            for r in range(EACH):
                totals[r] += tile_a[y + r, k] * right
            k += 1
        cuda.syncthreads()
    for r in range(EACH):
        if row + r < n and col < n:
            c[row + r, col] = totals[r]


def solve(a, b, c, n):
    tiles = (n + TILE - 1) // TILE
    multiply[(tiles, tiles), (TILE, TILE // EACH)](a, b, c, n)


if __name__ == "__main__":
    n = 768
    a = cuda.to_device((np.arange(n * n) % 3).astype(np.float32).reshape(n, n))
    b = cuda.to_device((np.arange(n * n) % 5).astype(np.float32).reshape(n, n))
    c = cuda.device_array((n, n), np.float32)
    solve(a, b, c, n)
    result = c.copy_to_host().ravel()
    print("c:", result[0], result[1], "...", result[-1])
