"""Build a sawtooth wave by adding harmonics: one thread for each sample."""

import math

import numpy as np
from numba import cuda, float32

THREADS = 256
HARMONICS = 16


@cuda.jit
def synthesise(phase, sound, n, harmonics):
    i = cuda.grid(1)
    if i < n:
        angle = phase[i]
        total = float32(0)
        for k in range(harmonics):
            total += math.sin(float32(k + 1) * angle) / float32(k + 1)
        sound[i] = total


def solve(phase, sound, n, harmonics):
    blocks = (n + THREADS - 1) // THREADS
    synthesise[blocks, THREADS](phase, sound, n, harmonics)


if __name__ == "__main__":
    n = 32_768
    d_phase = cuda.to_device(np.arange(n, dtype=np.float32) * np.float32(2 * np.pi / n))
    d_sound = cuda.device_array_like(d_phase)
    solve(d_phase, d_sound, n, HARMONICS)
    print(f"A quarter of the way through: {d_sound.copy_to_host()[n // 4]:.3f}")
