"""Find the warmest of a million readings."""

import numpy as np
from numba import cuda, float32

THREADS = 256


@cuda.jit
def largest(readings, warmest, n):
    part = cuda.shared.array(THREADS, float32)
    t = cuda.threadIdx.x
    mine = float32(0)
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        mine = max(mine, readings[i])
    part[t] = mine
    for half in (128, 64, 32, 16, 8, 4, 2, 1):
        cuda.syncthreads()
        if t < half:
            part[t] = max(part[t], part[t + half])
    if t == 0:
        warmest[cuda.blockIdx.x] = part[0]


def solve(readings, warmest, n):
    blocks = min((n + THREADS - 1) // THREADS, 512)
    partial = cuda.device_array(blocks, np.float32)
    largest[blocks, THREADS](readings, partial, n)
    largest[1, THREADS](partial, warmest, blocks)


if __name__ == "__main__":
    n = 1_048_576
    readings = cuda.to_device((np.arange(n) % 1000 / 20.0 - 60).astype(np.float32))
    warmest = cuda.device_array(1, np.float32)
    solve(readings, warmest, n)
    print("warmest:", warmest.copy_to_host()[0])
