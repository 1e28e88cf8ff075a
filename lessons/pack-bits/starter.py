"""Pack signs into bits."""

import numpy as np
from numba import cuda


def solve(x, bits, words):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    x = cuda.to_device(
        np.array(
            [
                -0.8,
                -0.5,
                0.6,
                0.2,
                -0.8,
                -0.1,
                0.0,
                -0.7,
                0.5,
                -0.8,
                -0.2,
                0.0,
                -0.1,
                0.2,
                0.5,
                0.9,
                -0.4,
                0.3,
                0.4,
                -0.4,
                -1.0,
                0.9,
                -0.4,
                -0.4,
                0.8,
                0.2,
                -0.1,
                0.5,
                -0.9,
                0.4,
                -0.3,
                -0.8,
            ],
            np.float32,
        )
    )
    bits = cuda.device_array(1, np.uint32)
    solve(x, bits, 1)
    print("expected: 723968268")
    print("bits:    ", *bits.copy_to_host().flat)
