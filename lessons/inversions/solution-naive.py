"""Count the inversions: right, and slow."""

import numpy as np
from numba import cuda, int32


@cuda.jit
def count(x, total, n):
    i = cuda.grid(1)
    found = int32(0)
    if i < n:
        mine = x[i]
        for j in range(i + 1, n):
            found += mine > x[j]
    cuda.atomic.add(total, 0, found)


def solve(x, total, n):
    count[(n + 255) // 256, 256](x, total, n)


if __name__ == "__main__":
    x = cuda.to_device(np.array([-0.8, -0.5, 0.6, 0.2, -0.8], np.float32))
    total = cuda.to_device(np.zeros(1, np.int32))
    solve(x, total, 5)
    print("expected: 4")
    print("total:   ", *total.copy_to_host().flat)
