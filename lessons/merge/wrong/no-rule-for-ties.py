"""Merge two sorted lists into one."""

import numpy as np
from numba import cuda


@cuda.jit
def merge(a, b, c, n, m):
    i = cuda.grid(1)
    if i < n + m:
        from_a = i < n
        index = i if from_a else i - n
        value = a[index] if from_a else b[index]
        low, high = 0, m if from_a else n
        while low < high:
            middle = (low + high) >> 1
            goes_before = b[middle] < value if from_a else a[middle] < value
            if goes_before:
                low = middle + 1
            else:
                high = middle
        c[index + low] = value


def solve(a, b, c, n, m):
    merge[(n + m + 255) // 256, 256](a, b, c, n, m)


if __name__ == "__main__":
    n, m = 70_000, 50_000
    a = cuda.to_device((np.arange(n) * 2).astype(np.int32))
    b = cuda.to_device((np.arange(m) * 3 + 1).astype(np.int32))
    c = cuda.device_array(n + m, np.int32)
    solve(a, b, c, n, m)
    result = c.copy_to_host().ravel()
    print("c:", result[0], result[1], "...", result[-1])
