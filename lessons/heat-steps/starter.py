"""Heat, sixteen steps on."""

import numpy as np
from numba import cuda


def solve(before, later, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    before = cuda.to_device(
        np.array(
            [8.6, 23.7, 80.1, 58.2, 9.4, 43.3, 47.9, 16.0, 73.5, 11.4, 39.1, 51.7, 43.1, 58.7, 73.8, 95.6], np.float32
        )
    )
    later = cuda.device_array(16, np.float32)
    solve(before, later, 16)
    print("expected: 50.8 48.6 46.3 44.1 42.2 40.8 40.1 40 40.7 42.2 44.5 47.2 49.9 51.9 52.7 52.3")
    print("later:   ", *(f"{value:.3g}" for value in later.copy_to_host().flat))
