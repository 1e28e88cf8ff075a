"""Count the inversions."""

import math

import numpy as np
from numba import cuda, float32, int32

ALL_LANES = 0xFFFFFFFF

TILE = 128


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit
def count(x, total, n):
    if cuda.blockIdx.y < cuda.blockIdx.x:  # Every j of this tile comes before every i.
        return
    tile = cuda.shared.array(TILE, float32)
    first = cuda.blockIdx.y * TILE
    tile[cuda.threadIdx.x] = x[first + cuda.threadIdx.x] if first + cuda.threadIdx.x < n else float32(math.inf)
    cuda.syncthreads()
    i = cuda.grid(1)
    found = int32(0)
    if i < n:
        mine = x[i]
        for k in range(TILE):
            found += (first + k > i) & (mine > tile[k])
    found = warp_sum(found)
    if cuda.threadIdx.x % 32 == 0:
        cuda.atomic.add(total, 0, found)


def solve(x, total, n):
    tiles = (n + TILE - 1) // TILE
    count[(tiles, tiles), TILE](x, total, n)


if __name__ == "__main__":
    x = cuda.to_device(np.array([-0.8, -0.5, 0.6, 0.2, -0.8], np.float32))
    total = cuda.to_device(np.zeros(1, np.int32))
    solve(x, total, 5)
    print("expected: 4")
    print("total:   ", *total.copy_to_host().flat)
