"""The pull of the stars."""

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF

WARPS = 8


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit
def attract(place, pull, n):
    i = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if i < n:
        x, y, z = place[0, i], place[1, i], place[2, i]
        ax, ay, az = float32(0), float32(0), float32(0)
        for j in range(cuda.threadIdx.x, n, 32):
            dx, dy, dz = place[0, j] - x, place[1, j] - y, place[2, j] - z
            square = dx * dx + dy * dy + dz * dz + float32(0.01)
            inverse = cuda.libdevice.rsqrtf(square)
            strength = inverse * inverse * inverse
            ax += dx * strength
            ay += dy * strength
            az += dz * strength
        ax, ay, az = warp_sum(ax), warp_sum(ay), warp_sum(az)
        if cuda.threadIdx.x == 0:
            pull[0, i], pull[1, i], pull[2, i] = ax, ay, az


def solve(place, pull, n):
    attract[(n + WARPS - 1) // WARPS, (32, WARPS)](place, pull, n)


if __name__ == "__main__":
    place = cuda.to_device(np.array([[-0.8, -0.5, 0.6], [0.2, -0.8, -0.1], [0.0, -0.7, 0.5]], np.float32))
    pull = cuda.device_array((3, 3), np.float32)
    solve(place, pull, 3)
    print("expected: 0.548 0.0471 -0.596 -0.584 0.624 -0.0398 -0.207 0.564 -0.357")
    print("pull:    ", *(f"{value:.3g}" for value in pull.copy_to_host().flat))
