"""Develop a photograph in three steps. One of them takes most of the time."""

import math

import numpy as np
from numba import cuda, float32


# TODO: find the slow kernel with nsys and ncu, and mend it.
@cuda.jit
def tone(raw, work, rows, cols):
    col, row = cuda.grid(2)
    if row < rows and col < cols:
        work[row, col] = float32(1) + math.sin(raw[row, col]) * math.exp(-raw[row, col])


@cuda.jit
def gamma(work, rows, cols):
    col, row = cuda.grid(2)
    if row < rows and col < cols:
        work[row, col] = math.sqrt(work[row, col])


@cuda.jit
def frame(work, photo, rows, cols):
    row, col = cuda.grid(2)
    if row < rows and col < cols:
        inside = 0 < row < rows - 1 and 0 < col < cols - 1
        photo[row, col] = work[row, col] if inside else float32(0)


def solve(raw, photo, rows, cols):
    work = cuda.device_array((rows, cols), np.float32)
    grid = ((cols + 127) // 128, (rows + 3) // 4)
    tone[grid, (128, 4)](raw, work, rows, cols)
    gamma[grid, (128, 4)](work, rows, cols)
    frame[((rows + 255) // 256, cols), (256, 1)](work, photo, rows, cols)


if __name__ == "__main__":
    rows, cols = 768, 1024
    raw = cuda.to_device((np.arange(rows * cols) % 100 / 100.0).astype(np.float32).reshape(rows, cols))
    photo = cuda.device_array((rows, cols), np.float32)
    solve(raw, photo, rows, cols)
    result = photo.copy_to_host().ravel()
    print("photo:", result[0], result[1], "...", result[-1])
