"""Max pooling: right, and slow."""

import numpy as np
from numba import cuda


@cuda.jit
def pool(image, pooled, rows, cols):
    row, col = cuda.grid(2)
    if row < rows and col < cols:
        upper = max(image[2 * row, 2 * col], image[2 * row, 2 * col + 1])
        lower = max(image[2 * row + 1, 2 * col], image[2 * row + 1, 2 * col + 1])
        pooled[row, col] = max(upper, lower)


def solve(image, pooled, rows, cols):
    pool[((rows + 255) // 256, cols), (256, 1)](image, pooled, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(
        np.array(
            [[-0.8, -0.5, 0.6, 0.2], [-0.8, -0.1, 0.0, -0.7], [0.5, -0.8, -0.2, 0.0], [-0.1, 0.2, 0.5, 0.9]], np.float32
        )
    )
    pooled = cuda.device_array((2, 2), np.float32)
    solve(image, pooled, 2, 2)
    print("expected: -0.1 0.6 0.5 0.9")
    print("pooled:  ", *(f"{value:.3g}" for value in pooled.copy_to_host().flat))
