"""Running totals by row."""

import numpy as np
from numba import cuda, int32

ALL_LANES = 0xFFFFFFFF

WARPS = 8


@cuda.jit(device=True)
def warp_scan(value, lane):
    for gap in (1, 2, 4, 8, 16):
        below = cuda.shfl_up_sync(ALL_LANES, value, gap)
        if lane >= gap:
            value += below
    return value


@cuda.jit
def scan_rows(a, totals, rows, cols):
    row = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if row < rows:
        carried = int32(0)
        for first in range(0, cols, 32):
            col = first + cuda.threadIdx.x
            total = int32(carried + warp_scan(a[row, col] if col < cols else int32(0), cuda.threadIdx.x))
            if col < cols:
                totals[row, col] = total
            carried = cuda.shfl_sync(ALL_LANES, total, 31)


def solve(a, totals, rows, cols):
    scan_rows[(rows + WARPS - 1) // WARPS, (32, WARPS)](a, totals, rows, cols)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[8, 0, 1, 2, 1], [8, 8, 5, 0, 0]], np.int32))
    totals = cuda.device_array((2, 5), np.int32)
    solve(a, totals, 2, 5)
    print("expected: 8 8 9 11 12 8 16 21 21 21")
    print("totals:  ", *totals.copy_to_host().flat)
