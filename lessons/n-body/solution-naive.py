"""The pull of the stars: right, and slow."""

import math

import numpy as np
from numba import cuda, float32


@cuda.jit
def attract(place, pull, n):
    i = cuda.grid(1)
    if i < n:
        x, y, z = place[0, i], place[1, i], place[2, i]
        ax, ay, az = float32(0), float32(0), float32(0)
        for j in range(n):
            dx, dy, dz = place[0, j] - x, place[1, j] - y, place[2, j] - z
            square = dx * dx + dy * dy + dz * dz + float32(0.01)
            strength = float32(1) / (square * math.sqrt(square))
            ax += dx * strength
            ay += dy * strength
            az += dz * strength
        pull[0, i], pull[1, i], pull[2, i] = ax, ay, az


def solve(place, pull, n):
    attract[(n + 255) // 256, 256](place, pull, n)


if __name__ == "__main__":
    place = cuda.to_device(np.array([[-0.8, -0.5, 0.6], [0.2, -0.8, -0.1], [0.0, -0.7, 0.5]], np.float32))
    pull = cuda.device_array((3, 3), np.float32)
    solve(place, pull, 3)
    print("expected: 0.548 0.0471 -0.596 -0.584 0.624 -0.0398 -0.207 0.564 -0.357")
    print("pull:    ", *(f"{value:.3g}" for value in pull.copy_to_host().flat))
