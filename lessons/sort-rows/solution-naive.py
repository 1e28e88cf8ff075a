"""Sort each row: right, and slow."""

import numpy as np
from numba import cuda


@cuda.jit
def sort_rows(a, rows, cols):
    row = cuda.grid(1)
    if row < rows:
        for col in range(1, cols):
            value, at = a[row, col], col
            while at > 0 and a[row, at - 1] > value:
                a[row, at] = a[row, at - 1]
                at -= 1
            a[row, at] = value


def solve(a, rows, cols):
    sort_rows[(rows + 31) // 32, 32](a, rows, cols)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[811, 85, 179, 236, 181], [801, 869, 582, 39, 94]], np.int32))
    solve(a, 2, 5)
    print("expected: 85 179 181 236 811 39 94 582 801 869")
    print("a:       ", *a.copy_to_host().flat)
