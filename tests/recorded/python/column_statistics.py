"""The mean of each column of a table: a thread a column, a block a column, and atomics from a 2-D grid."""
import numpy as np
from numba import cuda, float32

ROWS, COLUMNS, TPB = 2000, 512, 128

@cuda.jit
def thread_each(table, means):
    c = cuda.grid(1)
    total = float32(0)
    for r in range(table.shape[0]):
        total += table[r, c]
    means[c] = total / table.shape[0]

@cuda.jit
def block_each(table, means):
    partial = cuda.shared.array(TPB, float32)
    t, c = cuda.threadIdx.x, cuda.blockIdx.x
    total = float32(0)
    for r in range(t, table.shape[0], TPB):
        total += table[r, c]
    partial[t] = total
    cuda.syncthreads()
    step = cuda.blockDim.x // 2
    while step > 0:
        if t < step:
            partial[t] += partial[t + step]
        cuda.syncthreads()
        step //= 2
    if t == 0:
        means[c] = partial[0] / table.shape[0]

@cuda.jit
def strips(table, means):
    c, strip = cuda.grid(2)
    total = float32(0)
    for r in range(strip, table.shape[0], cuda.gridDim.y):
        total += table[r, c]
    cuda.atomic.add(means, c, total / table.shape[0])

table = cuda.to_device(np.random.default_rng(6).integers(0, 100, (ROWS, COLUMNS)).astype(np.float32))
for kernel, grid in ((thread_each, COLUMNS // TPB), (block_each, COLUMNS), (strips, (COLUMNS // TPB, 100))):
    for _ in range(3):
        means = cuda.to_device(np.zeros(COLUMNS, np.float32))
        kernel[grid, TPB](table, means)
    print(f"{means.copy_to_host().mean():.2f}")
