"""The pull of the stars."""

import numpy as np
from numba import cuda


def solve(place, pull, n):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    place = cuda.to_device(np.array([[-0.8, -0.5, 0.6], [0.2, -0.8, -0.1], [0.0, -0.7, 0.5]], np.float32))
    pull = cuda.device_array((3, 3), np.float32)
    solve(place, pull, 3)
    print("expected: 0.548 0.0471 -0.596 -0.584 0.624 -0.0398 -0.207 0.564 -0.357")
    print("pull:    ", *(f"{value:.3g}" for value in pull.copy_to_host().flat))
