"""A median filter: right, and slow."""

import numpy as np
from numba import cuda, float32


@cuda.jit
def median(image, clean, rows, cols):
    col, row = cuda.grid(2)
    if row < rows and col < cols:
        window = cuda.local.array(9, float32)
        for k in range(9):
            value, at = image[row + k // 3, col + k % 3], k
            while at > 0 and window[at - 1] > value:
                window[at] = window[at - 1]
                at -= 1
            window[at] = value
        clean[row, col] = window[4]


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
