"""A fading memory."""

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF

WARPS = 8


@cuda.jit
def recur(x, y, fade, rows, cols):
    row = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if row < rows:
        carried = float32(0)
        for first in range(0, cols, 32):
            col = first + cuda.threadIdx.x
            value, reach = x[row, col] if col < cols else float32(0), fade
            if cuda.threadIdx.x == 0:
                value += fade * carried
            for gap in (1, 2, 4, 8, 16):
                below = cuda.shfl_up_sync(ALL_LANES, value, gap)
                if cuda.threadIdx.x >= gap:
                    value += reach * below
                reach *= reach
            if col < cols:
                y[row, col] = value
            carried = cuda.shfl_sync(ALL_LANES, value, 31)


def solve(x, y, fade, rows, cols):
    recur[(rows + WARPS - 1) // WARPS, (32, WARPS)](x, y, fade, rows, cols)


if __name__ == "__main__":
    x = cuda.to_device(np.array([[-0.8, -0.5, 0.6, 0.2], [-0.8, -0.1, 0.0, -0.7]], np.float32))
    y = cuda.device_array((2, 4), np.float32)
    solve(x, y, 0.8, 2, 4)
    print("expected: -0.8 -1.14 -0.312 -0.0496 -0.8 -0.74 -0.592 -1.17")
    print("y:       ", *(f"{value:.3g}" for value in y.copy_to_host().flat))
