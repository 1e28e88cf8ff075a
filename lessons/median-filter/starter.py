"""A median filter."""

import numpy as np
from numba import cuda


def solve(image, clean, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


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
