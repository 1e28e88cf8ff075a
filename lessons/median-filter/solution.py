"""A median filter."""

import math

import numpy as np
from numba import cuda, float32


@cuda.jit(device=True)
def middle(a, b, c):
    return max(min(a, b), min(max(a, b), c))


@cuda.jit
def median(image, clean, rows, cols):
    col, row = cuda.grid(2)
    if row < rows and col < cols:
        # The median is the middle one of the rows' largest least, middle middle and least largest.
        low, high = float32(-math.inf), float32(math.inf)
        middles = cuda.local.array(3, float32)
        for k in range(3):
            a, b, c = image[row + k, col], image[row + k, col + 1], image[row + k, col + 2]
            low = max(low, min(min(a, b), c))
            high = min(high, max(max(a, b), c))
            middles[k] = middle(a, b, c)
        clean[row, col] = middle(low, middle(middles[0], middles[1], middles[2]), high)


def solve(image, clean, rows, cols):
    median[((cols + 63) // 64, (rows + 7) // 8), (64, 8)](image, clean, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(
        np.array(
            [[81.0, 8.0, 17.0, 23.0], [18.0, 80.0, 86.0, 58.0], [3.0, 9.0, 33.0, 43.0], [62.0, 47.0, 26.0, 15.0]],
            np.float32,
        )
    )
    clean = cuda.device_array((2, 2), np.float32)
    solve(image, clean, 2, 2)
    print("expected: 18 33 33 43")
    print("clean:   ", *(f"{value:.3g}" for value in clean.copy_to_host().flat))
