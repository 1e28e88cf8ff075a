"""Find the edges."""

import numpy as np
from numba import cuda


def solve(image, edges, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    image = cuda.to_device(
        np.array([[207, 21, 45, 60], [46, 205, 222, 149], [10, 24, 85, 110], [159, 122, 67, 40]], np.uint8)
    )
    edges = cuda.device_array((2, 2), np.int32)
    solve(image, edges, 2, 2)
    print("expected: 416 146 442 536")
    print("edges:   ", *edges.copy_to_host().flat)
