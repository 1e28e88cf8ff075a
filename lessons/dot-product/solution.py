"""Dot product."""

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit
def dot(a, b, total, n):
    sums = cuda.shared.array(32, float32)
    mine = float32(0)
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        mine += a[i] * b[i]
    mine = warp_sum(mine)
    if cuda.threadIdx.x % 32 == 0:
        sums[cuda.threadIdx.x // 32] = mine
    cuda.syncthreads()
    if cuda.threadIdx.x < 32:
        mine = warp_sum(sums[cuda.threadIdx.x])
        if cuda.threadIdx.x == 0:
            cuda.atomic.add(total, 0, mine)


def solve(a, b, total, n):
    dot[min((n + 1023) // 1024, 264), 1024](a, b, total, n)


if __name__ == "__main__":
    a = cuda.to_device(np.array([2.0, -2.0, -2.0, -1.0, -2.0], np.float32))
    b = cuda.to_device(np.array([2.0, 2.0, 0.0, -2.0, -2.0], np.float32))
    total = cuda.to_device(np.zeros(1, np.float32))
    solve(a, b, total, 5)
    print("expected: 6")
    print("total:   ", *(f"{value:.3g}" for value in total.copy_to_host().flat))
