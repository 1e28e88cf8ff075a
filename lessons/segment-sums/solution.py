"""Sums by sorted key."""

import numpy as np
from numba import cuda, int32

ALL_LANES = 0xFFFFFFFF


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


EACH = 8


@cuda.jit
def add_up(keys, values, sums, n):
    first = cuda.grid(1) // 32 * 32 * EACH  # Each warp has a stretch of its own.
    last = min(first + 32 * EACH, n) - 1
    if first > last:
        return
    if keys[first] == keys[last]:  # The keys are sorted, so all between are the same.
        total = int32(0)
        for i in range(first + cuda.threadIdx.x % 32, last + 1, 32):
            total += values[i]
        total = warp_sum(total)
        if cuda.threadIdx.x % 32 == 0:
            cuda.atomic.add(sums, keys[first], total)
    else:
        for i in range(first + cuda.threadIdx.x % 32, last + 1, 32):
            cuda.atomic.add(sums, keys[i], values[i])


def solve(keys, values, sums, n, groups):
    each_block = 256 * EACH
    add_up[(n + each_block - 1) // each_block, 256](keys, values, sums, n)


if __name__ == "__main__":
    keys = cuda.to_device(np.array([0, 0, 0, 0, 1, 2, 2, 2], np.int32))
    values = cuda.to_device(np.array([0, 0, 3, 4, 6, 4, 2, 1], np.int32))
    sums = cuda.to_device(np.zeros(3, np.int32))
    solve(keys, values, sums, 8, 3)
    print("expected: 7 6 7")
    print("sums:    ", *sums.copy_to_host().flat)
