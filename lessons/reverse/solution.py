"""Reverse in place."""

import numpy as np
from numba import cuda


@cuda.jit
def swap_ends(values, n):
    for i in range(cuda.grid(1), n // 2, cuda.gridsize(1)):
        left, right = values[i], values[n - 1 - i]
        values[i] = right
        values[n - 1 - i] = left


def solve(values, n):
    swap_ends[min(n // 512 + 1, 2048), 256](values, n)


if __name__ == "__main__":
    values = cuda.to_device(np.array([81, 8, 17, 23, 18, 80, 86], np.int32))
    solve(values, 7)
    print("expected: 86 80 18 23 17 8 81")
    print("values:  ", *values.copy_to_host().flat)
