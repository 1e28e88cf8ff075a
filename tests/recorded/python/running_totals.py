"""Cumulative sums along each axis of a table, one thread to a line."""
import numpy as np
from numba import cuda, float32

N = 2048

@cuda.jit
def along_rows(table, out):
    r, total = cuda.grid(1), float32(0)
    for c in range(table.shape[1]):
        total += table[r, c]
        out[r, c] = total

@cuda.jit
def down_columns(table, out):
    c, total = cuda.grid(1), float32(0)
    for r in range(table.shape[0]):
        total += table[r, c]
        out[r, c] = total

table = cuda.to_device(np.random.default_rng(34).integers(0, 10, (N, N)).astype(np.float32))
out = cuda.device_array_like(table)
for kernel in (along_rows, down_columns):
    for _ in range(3):
        kernel[N // 64, 64](table, out)
    print(out.copy_to_host().max())
