"""Add two vectors: one thread for each element."""

import numpy as np
from numba import cuda

N = 4_100_000  # Too much for the caches.
THREADS = 256


@cuda.jit
def add(a, b, total):
    i = cuda.grid(1)
    if i < total.size:  # Spare threads do nothing.
        total[i] = a[i] + b[i]


a = np.arange(N, dtype=np.float32)
b = 2 * a

# Copy in, launch, copy out. Which costs most?
d_a = cuda.to_device(a)
d_b = cuda.to_device(b)
d_total = cuda.device_array_like(a)

blocks = (N + THREADS - 1) // THREADS
add[blocks, THREADS](d_a, d_b, d_total)

total = d_total.copy_to_host()
print("correct:", np.array_equal(total, a + b))
