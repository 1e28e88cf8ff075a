"""Column sums."""

import numpy as np
from numba import cuda, int32

BAND = 16  # Rows for each thread.


@cuda.jit
def add_rows(a, sums, rows, cols):
    col = cuda.grid(1)
    if col < cols:
        total = int32(0)
        for row in range(cuda.blockIdx.y * BAND, min((cuda.blockIdx.y + 1) * BAND, rows)):
            total += a[row, col]
        cuda.atomic.add(sums, col, total)


def solve(a, sums, rows, cols):
    add_rows[((cols + 255) // 256, (rows + BAND - 1) // BAND), 256](a, sums, rows, cols)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[8, 0, 1, 2], [1, 8, 8, 5], [0, 0, 3, 4]], np.int32))
    sums = cuda.to_device(np.zeros(4, np.int32))
    solve(a, sums, 3, 4)
    print("expected: 9 8 12 11")
    print("sums:    ", *sums.copy_to_host().flat)
