"""Max pooling."""

import numpy as np
from numba import cuda


def solve(image, pooled, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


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
