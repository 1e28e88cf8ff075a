"""Multiply a sparse matrix, stored as compressed rows, by a vector."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def multiply(starts, columns, values, x, y, rows):
    row = cuda.grid(1)  # TODO: give each row a warp.
    if row < rows:
        total = float32(0)
        for k in range(starts[row], starts[row + 1]):
            total += values[k] * x[columns[k]]
        y[row] = total


def solve(starts, columns, values, x, y, rows):
    multiply[(rows + 255) // 256, 256](starts, columns, values, x, y, rows)


if __name__ == "__main__":
    rows, usual = 8192, 128
    starts = cuda.to_device((np.arange(rows + 1) * usual).astype(np.int32))
    columns = cuda.to_device((np.arange(rows * usual) * 101 % rows).astype(np.int32))
    values = cuda.to_device((np.arange(rows * usual) % 3).astype(np.float32))
    x = cuda.to_device((np.arange(rows) % 7).astype(np.float32))
    y = cuda.device_array(rows, np.float32)
    solve(starts, columns, values, x, y, rows)
    result = y.copy_to_host().ravel()
    print("y:", result[0], result[1], "...", result[-1])
