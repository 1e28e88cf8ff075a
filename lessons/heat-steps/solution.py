"""Heat, sixteen steps on."""

import numpy as np
from numba import cuda, float32

STEPS = 16
THREADS = 512
KEPT = THREADS - 2 * STEPS  # Each step spoils one more value at either end of the tile.


@cuda.jit
def diffuse(before, later, n):
    tile = cuda.shared.array((2, THREADS), float32)
    t = cuda.threadIdx.x
    i = cuda.blockIdx.x * KEPT + t - STEPS
    value = before[(i + n) % n]
    left, right = max(t - 1, 0), min(t + 1, THREADS - 1)
    for step in range(STEPS):
        tile[step % 2, t] = value
        cuda.syncthreads()
        value = float32(0.25) * (tile[step % 2, left] + float32(2) * value + tile[step % 2, right])
    if STEPS <= t < THREADS - STEPS and i < n:
        later[i] = value


def solve(before, later, n):
    diffuse[(n + KEPT - 1) // KEPT, THREADS](before, later, n)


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
