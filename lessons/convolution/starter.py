"""Filter a picture with 7 by 7 weights. Pixels beyond its edge count as 0."""

import numpy as np
from numba import cuda, float32

RADIUS = 3
WIDTH = 2 * RADIUS + 1
SIDE = 32  # A block makes SIDE by SIDE outputs, and is SIDE wide and HEIGHT high.
HEIGHT = 8


@cuda.jit
def convolve(image, weights, filtered, rows, cols):
    # TODO: load a tile with its halo, and the weights, into shared memory.
    top, left = cuda.blockIdx.y * SIDE, cuda.blockIdx.x * SIDE
    for y in range(cuda.threadIdx.y, SIDE, HEIGHT):
        row, col = top + y, left + cuda.threadIdx.x
        if row < rows and col < cols:
            total = float32(0)
            for dy in range(WIDTH):
                for dx in range(WIDTH):
                    r, c = row + dy - RADIUS, col + dx - RADIUS
                    if 0 <= r < rows and 0 <= c < cols:
                        total += weights[dy, dx] * image[r, c]
            filtered[row, col] = total


def solve(image, weights, filtered, rows, cols):
    convolve[((cols + SIDE - 1) // SIDE, (rows + SIDE - 1) // SIDE), (SIDE, HEIGHT)](
        image, weights, filtered, rows, cols
    )


if __name__ == "__main__":
    rows, cols = 768, 768
    image = cuda.to_device((np.arange(rows * cols) % 5).astype(np.float32).reshape(rows, cols))
    weights = cuda.to_device(np.full((7, 7), 0.02, np.float32))
    filtered = cuda.device_array((rows, cols), np.float32)
    solve(image, weights, filtered, rows, cols)
    result = filtered.copy_to_host().ravel()
    print("filtered:", result[0], result[1], "...", result[-1])
