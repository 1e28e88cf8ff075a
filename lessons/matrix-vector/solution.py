"""Matrix times vector."""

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
def multiply(a, x, y, rows, cols):
    row = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if row < rows:
        total = float32(0)
        for col in range(cuda.threadIdx.x, cols, 32):
            total += a[row, col] * x[col]
        total = warp_sum(total)
        if cuda.threadIdx.x == 0:
            y[row] = total


def solve(a, x, y, rows, cols):
    multiply[(rows + WARPS - 1) // WARPS, (32, WARPS)](a, x, y, rows, cols)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[-0.8, -0.5, 0.6], [0.2, -0.8, -0.1]], np.float32))
    x = cuda.to_device(np.array([0.0, -0.7, 0.5], np.float32))
    y = cuda.device_array(2, np.float32)
    solve(a, x, y, 2, 3)
    print("expected: 0.65 0.51")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
