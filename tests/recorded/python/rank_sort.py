"""Sorts by counting smaller keys, read from global memory and from shared tiles."""
import numpy as np
from numba import cuda, int32

N, TPB = 8192, 128

@cuda.jit
def from_global(keys, out):
    i = cuda.grid(1)
    rank = 0
    for j in range(keys.size):
        if keys[j] < keys[i]:
            rank += 1
    out[rank] = keys[i]

@cuda.jit
def from_tiles(keys, out):
    tile = cuda.shared.array(TPB, int32)
    mine, rank = keys[cuda.grid(1)], 0
    for start in range(0, keys.size, TPB):
        tile[cuda.threadIdx.x] = keys[start + cuda.threadIdx.x]
        cuda.syncthreads()
        for j in range(TPB):
            rank += tile[j] < mine
        cuda.syncthreads()
    out[rank] = mine

keys = cuda.to_device(np.random.default_rng(32).permutation(N).astype(np.int32))
for kernel in (from_global, from_tiles):
    out = cuda.device_array_like(keys)
    for _ in range(3):
        kernel[N // TPB, TPB](keys, out)
    print(np.array_equal(out.copy_to_host(), np.arange(N)))
