"""Rotate a picture."""

import numpy as np
from numba import cuda, float32

TILE = 32
PADDED = TILE + 1


@cuda.jit
def rotate(image, turned, rows, cols):
    tile = cuda.shared.array((TILE, PADDED), float32)
    top, left = cuda.blockIdx.y * TILE, cuda.blockIdx.x * TILE
    for y in range(cuda.threadIdx.y, TILE, 8):
        if top + y < rows and left + cuda.threadIdx.x < cols:
            tile[y, cuda.threadIdx.x] = image[top + y, left + cuda.threadIdx.x]
    cuda.syncthreads()
    for y in range(cuda.threadIdx.y, TILE, 8):
        if top + cuda.threadIdx.x < rows and left + y < cols:
            turned[left + y, rows - 1 - top - cuda.threadIdx.x] = tile[cuda.threadIdx.x, y]


def solve(image, turned, rows, cols):
    rotate[((cols + TILE - 1) // TILE, (rows + TILE - 1) // TILE), (TILE, 8)](image, turned, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(np.array([[81.0, 8.0, 17.0], [23.0, 18.0, 80.0]], np.float32))
    turned = cuda.device_array((3, 2), np.float32)
    solve(image, turned, 2, 3)
    print("expected: 23 81 18 8 80 17")
    print("turned:  ", *(f"{value:.3g}" for value in turned.copy_to_host().flat))
