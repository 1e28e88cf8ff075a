"""Pack signs into bits: right, and slow."""

import numpy as np
from numba import cuda, uint32


@cuda.jit
def pack(x, bits, words):
    word = cuda.grid(1)
    if word < words:
        bits[word] = 0
        for bit in range(32):
            if x[32 * word + bit] > 0:
                bits[word] |= uint32(1) << bit


def solve(x, bits, words):
    pack[(words + 255) // 256, 256](x, bits, words)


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
