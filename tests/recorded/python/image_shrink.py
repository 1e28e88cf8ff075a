"""Shrinks an image by four: indexed from a flat thread number, from a 2-D grid, and with the axes swapped."""
import numpy as np
from numba import cuda, float32

H, W = 2048, 2048

@cuda.jit(device=True)
def patch(image, row, column):
    total = float32(0)
    for r in range(4):
        for c in range(4):
            total += image[4 * row + r, 4 * column + c]
    return total / float32(16)

@cuda.jit
def flat(image, small):
    i = cuda.grid(1)
    row, column = i // small.shape[1], i % small.shape[1]
    small[row, column] = patch(image, row, column)

@cuda.jit
def planar(image, small):
    column, row = cuda.grid(2)
    small[row, column] = patch(image, row, column)

@cuda.jit
def swapped(image, small):
    row, column = cuda.grid(2)
    small[row, column] = patch(image, row, column)

image = cuda.to_device(np.random.default_rng(8).random((H, W), dtype=np.float32))
small = cuda.device_array((H // 4, W // 4), np.float32)
for kernel, grid, block in ((flat, 1024, 256), (planar, (16, 64), (32, 8)), (swapped, (16, 64), (32, 8))):
    for _ in range(3):
        kernel[grid, block](image, small)
    print(f"{small.copy_to_host().std():.4f}")
