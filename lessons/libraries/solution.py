"""A matrix product: c, of m by n, is a, of m by k, times b, of k by n."""

import cupy as cp
import numpy as np
from numba import cuda


def solve(a, b, c, m, k, n):
    cp.matmul(cp.asarray(a), cp.asarray(b), out=cp.asarray(c))


if __name__ == "__main__":
    m, k, n = 640, 384, 768
    a = cuda.to_device((np.arange(m * k) % 3).astype(np.float32).reshape(m, k))
    b = cuda.to_device((np.arange(k * n) % 5).astype(np.float32).reshape(k, n))
    c = cuda.device_array((m, n), np.float32)
    solve(a, b, c, m, k, n)
    result = c.copy_to_host().ravel()
    print("c:", result[0], result[1], "...", result[-1])
