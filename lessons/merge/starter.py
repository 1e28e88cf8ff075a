"""Merge two sorted lists into one."""

import numpy as np
from numba import cuda


# TODO: let every element find its own place.
@cuda.jit
def merge(a, b, c, n, m):
    i, j = 0, 0
    for place in range(n + m):
        if j == m or (i < n and a[i] <= b[j]):
            c[place] = a[i]
            i += 1
        else:
            c[place] = b[j]
            j += 1


def solve(a, b, c, n, m):
    merge[1, 1](a, b, c, n, m)


if __name__ == "__main__":
    n, m = 70_000, 50_000
    a = cuda.to_device((np.arange(n) * 2).astype(np.int32))
    b = cuda.to_device((np.arange(m) * 3 + 1).astype(np.int32))
    c = cuda.device_array(n + m, np.int32)
    solve(a, b, c, n, m)
    result = c.copy_to_host().ravel()
    print("c:", result[0], result[1], "...", result[-1])
