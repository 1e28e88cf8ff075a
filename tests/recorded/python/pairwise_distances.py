"""Euclidean distances between two sets of points, with the second set as rows and as columns."""
import math
import numpy as np
from numba import cuda

@cuda.jit
def from_rows(a, b, out):
    j, i = cuda.grid(2)
    total = 0.0
    for k in range(a.shape[1]):
        total += (a[i, k] - b[j, k]) ** 2
    out[i, j] = math.sqrt(total)

@cuda.jit
def from_columns(a, b, out):
    j, i = cuda.grid(2)
    total = 0.0
    for k in range(a.shape[1]):
        total += (a[i, k] - b[k, j]) ** 2
    out[i, j] = math.sqrt(total)

rng = np.random.default_rng(21)
a, b = rng.random((640, 32), dtype=np.float32), rng.random((960, 32), dtype=np.float32)
d_a, out = cuda.to_device(a), cuda.device_array((640, 960), np.float32)
for kernel, second in ((from_rows, b), (from_columns, b.T.copy())):
    d_b = cuda.to_device(second)
    for _ in range(3):
        kernel[(30, 80), (32, 8)](d_a, d_b, out)
    print(f"{out.copy_to_host().mean():.4f}")
