"""Sums by sorted key: right, and slow."""

import numpy as np
from numba import cuda


@cuda.jit
def add_up(keys, values, sums, n):
    i = cuda.grid(1)
    if i < n:
        cuda.atomic.add(sums, keys[i], values[i])


def solve(keys, values, sums, n, groups):
    add_up[(n + 255) // 256, 256](keys, values, sums, n)


if __name__ == "__main__":
    keys = cuda.to_device(np.array([0, 0, 0, 0, 1, 2, 2, 2], np.int32))
    values = cuda.to_device(np.array([0, 0, 3, 4, 6, 4, 2, 1], np.int32))
    sums = cuda.to_device(np.zeros(3, np.int32))
    solve(keys, values, sums, 8, 3)
    print("expected: 7 6 7")
    print("sums:    ", *sums.copy_to_host().flat)
