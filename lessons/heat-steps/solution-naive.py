"""Heat, sixteen steps on: right, and slow."""

import numpy as np
from numba import cuda, float32

STEPS = 16


@cuda.jit
def diffuse(before, later, n):
    i = cuda.grid(1)
    if i < n:
        later[i] = float32(0.25) * (before[(i + n - 1) % n] + float32(2) * before[i] + before[(i + 1) % n])


def solve(before, later, n):
    spare = cuda.device_array(n, np.float32)
    blocks = (n + 255) // 256
    diffuse[blocks, 256](before, spare, n)
    diffuse[blocks, 256](spare, later, n)
    for _pair in range(STEPS // 2 - 1):
        diffuse[blocks, 256](later, spare, n)
        diffuse[blocks, 256](spare, later, n)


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
