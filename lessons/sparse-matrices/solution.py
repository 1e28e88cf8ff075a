"""Multiply a sparse matrix, stored as compressed rows, by a vector."""

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF

WARPS = 8


@cuda.jit
def multiply(starts, columns, values, x, y, rows):
    row, lane = cuda.blockIdx.x * WARPS + cuda.threadIdx.y, cuda.threadIdx.x
    if row < rows:
        total = float32(0)
        for k in range(starts[row] + lane, starts[row + 1], 32):
            total += values[k] * x[columns[k]]
        for gap in (16, 8, 4, 2, 1):
            total += cuda.shfl_down_sync(ALL_LANES, total, gap)
        if lane == 0:
            y[row] = total


def solve(starts, columns, values, x, y, rows):
    multiply[(rows + WARPS - 1) // WARPS, (32, WARPS)](starts, columns, values, x, y, rows)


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
