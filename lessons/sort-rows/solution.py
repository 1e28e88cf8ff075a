"""Sort each row."""

import numpy as np
from numba import cuda, int32

SLOTS = 128
LARGEST = 2147483647


@cuda.jit
def sort_rows(a, rows, cols):
    # A bitonic network: sorted runs of 2, 4, 8 and so on, rising and falling in turn.
    slots = cuda.shared.array(SLOTS, int32)
    row, t = cuda.blockIdx.x, cuda.threadIdx.x
    for col in range(t, SLOTS, SLOTS // 2):
        slots[col] = a[row, col] if col < cols else LARGEST
    for run in (2, 4, 8, 16, 32, 64, 128):
        gap = run // 2
        while gap > 0:
            cuda.syncthreads()
            low = 2 * t - (t & (gap - 1))
            first, second = slots[low], slots[low + gap]
            if (first > second) == ((low & run) == 0):
                slots[low], slots[low + gap] = second, first
            gap >>= 1
    cuda.syncthreads()
    for col in range(t, cols, SLOTS // 2):
        a[row, col] = slots[col]


def solve(a, rows, cols):
    sort_rows[rows, SLOTS // 2](a, rows, cols)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[811, 85, 179, 236, 181], [801, 869, 582, 39, 94]], np.int32))
    solve(a, 2, 5)
    print("expected: 85 179 181 236 811 39 94 582 801 869")
    print("a:       ", *a.copy_to_host().flat)
