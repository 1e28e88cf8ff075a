"""Shuffle the columns of a table, in place. A row may have up to 12,000 of them."""

import numpy as np
from numba import cuda, float32

THREADS = 128


@cuda.jit
def reorder(table, order, rows, cols):
    buffer = cuda.shared.array(0, float32)
    row = cuda.blockIdx.x
    for col in range(cuda.threadIdx.x, cols, THREADS):
        buffer[col] = table[row, col]
    cuda.syncthreads()
    for col in range(cuda.threadIdx.x, cols, THREADS):
        table[row, col] = buffer[order[col]]


def solve(table, order, rows, cols):
    reorder[rows, THREADS, 0, 4 * cols](table, order, rows, cols)


if __name__ == "__main__":
    rows, cols = 8192, 256
    table = cuda.to_device((np.arange(rows * cols) % 256).astype(np.float32).reshape(rows, cols))
    order = cuda.to_device(((np.arange(cols) * 5 + 1) % cols).astype(np.int32))
    solve(table, order, rows, cols)
    result = table.copy_to_host().ravel()
    print("table:", result[0], result[1], "...", result[-1])
