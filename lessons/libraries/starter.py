"""A matrix product: c, of m by n, is a, of m by k, times b, of k by n."""

import cupy as cp
import numpy as np
from numba import cuda, float32


@cuda.jit
def multiply(a, b, c, m, k, n):
    col, row = cuda.grid(2)
    if row < m and col < n:
        total = float32(0)
        for i in range(k):
            total += a[row, i] * b[i, col]
        c[row, col] = total


def solve(a, b, c, m, k, n):
    multiply[((n + 31) // 32, (m + 7) // 8), (32, 8)](a, b, c, m, k, n)  # TODO: call CuPy instead.


if __name__ == "__main__":
    m, k, n = 640, 384, 768
    a = cuda.to_device((np.arange(m * k) % 3).astype(np.float32).reshape(m, k))
    b = cuda.to_device((np.arange(k * n) % 5).astype(np.float32).reshape(k, n))
    c = cuda.device_array((m, n), np.float32)
    solve(a, b, c, m, k, n)
    result = c.copy_to_host().ravel()
    print("c:", result[0], result[1], "...", result[-1])
