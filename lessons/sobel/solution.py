"""Find the edges."""

import numpy as np
from numba import cuda, int32

BAND = 8  # Rows for each thread, which keeps what it has worked out for the two above.


@cuda.jit
def sobel(image, edges, rows, cols):
    col, top = cuda.grid(1), cuda.blockIdx.y * BAND
    if col >= cols:
        return
    slope0, slope1, blur0, blur1 = 0, 0, 0, 0
    for k in range(BAND + 2):
        if top + k < rows + 2:
            left, right = int32(image[top + k, col]), int32(image[top + k, col + 2])
            slope, blur = right - left, left + 2 * int32(image[top + k, col + 1]) + right
            if k >= 2:
                edges[top + k - 2, col] = abs(slope0 + 2 * slope1 + slope) + abs(blur - blur0)
            slope0, blur0 = slope1, blur1
            slope1, blur1 = slope, blur


def solve(image, edges, rows, cols):
    sobel[((cols + 255) // 256, (rows + BAND - 1) // BAND), 256](image, edges, rows, cols)


if __name__ == "__main__":
    image = cuda.to_device(
        np.array([[207, 21, 45, 60], [46, 205, 222, 149], [10, 24, 85, 110], [159, 122, 67, 40]], np.uint8)
    )
    edges = cuda.device_array((2, 2), np.int32)
    solve(image, edges, 2, 2)
    print("expected: 416 146 442 536")
    print("edges:   ", *edges.copy_to_host().flat)
