"""Running totals by row: right, and slow."""

import numpy as np
from numba import cuda, int32


@cuda.jit
def scan_rows(a, totals, rows, cols):
    row = cuda.grid(1)
    if row < rows:
        carried = int32(0)
        for col in range(cols):
            carried += a[row, col]
            totals[row, col] = carried


def solve(a, totals, rows, cols):
    scan_rows[(rows + 255) // 256, 256](a, totals, rows, cols)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[8, 0, 1, 2, 1], [8, 8, 5, 0, 0]], np.int32))
    totals = cuda.device_array((2, 5), np.int32)
    solve(a, totals, 2, 5)
    print("expected: 8 8 9 11 12 8 16 21 21 21")
    print("totals:  ", *totals.copy_to_host().flat)
