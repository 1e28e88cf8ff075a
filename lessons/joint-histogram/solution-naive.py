"""A joint histogram: right, and slow."""

import numpy as np
from numba import cuda


@cuda.jit
def tally(a, b, counts, n):
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        cuda.atomic.add(counts, (a[i] >> 6, b[i] >> 6), 1)


def solve(a, b, counts, n):
    tally[(n + 255) // 256, 256](a, b, counts, n)


if __name__ == "__main__":
    a = cuda.to_device(np.array([207, 21, 45, 60, 46, 205], np.uint8))
    b = cuda.to_device(np.array([222, 149, 10, 24, 85, 110], np.uint8))
    counts = cuda.to_device(np.zeros((4, 4), np.int32))
    solve(a, b, counts, 6)
    print("expected: 2 1 1 0 0 0 0 0 0 0 0 0 0 1 0 1")
    print("counts:  ", *counts.copy_to_host().flat)
