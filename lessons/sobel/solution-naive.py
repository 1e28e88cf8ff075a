"""Find the edges: right, and slow."""

import numpy as np
from numba import cuda, int32


@cuda.jit
def sobel(image, edges, rows, cols):
    row, col = cuda.grid(2)
    if row < rows and col < cols:
        across, down = 0, 0
        for k in range(3):
            weight = 2 if k == 1 else 1
            across += weight * (int32(image[row + k, col + 2]) - int32(image[row + k, col]))
            down += weight * (int32(image[row + 2, col + k]) - int32(image[row, col + k]))
        edges[row, col] = abs(across) + abs(down)


def solve(image, edges, rows, cols):
    sobel[((rows + 255) // 256, cols), (256, 1)](image, edges, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(
        np.array([[207, 21, 45, 60], [46, 205, 222, 149], [10, 24, 85, 110], [159, 122, 67, 40]], np.uint8)
    )
    edges = cuda.device_array((2, 2), np.int32)
    solve(image, edges, 2, 2)
    print("expected: 416 146 442 536")
    print("edges:   ", *edges.copy_to_host().flat)
