"""Cross-entropy loss."""

import math

import numpy as np
from numba import cuda, float32

ALL_LANES = 0xFFFFFFFF

WARPS = 4


@cuda.jit(device=True)
def warp_sum(value):
    for gap in (16, 8, 4, 2, 1):
        value += cuda.shfl_xor_sync(ALL_LANES, value, gap)
    return value


@cuda.jit(device=True)
def warp_max(value):
    for gap in (16, 8, 4, 2, 1):
        value = max(value, cuda.shfl_xor_sync(ALL_LANES, value, gap))
    return value


@cuda.jit
def score(scores, labels, loss, rows, cols):
    row = cuda.blockIdx.x * WARPS + cuda.threadIdx.y
    if row < rows:
        top, total = float32(-math.inf), float32(0)
        for col in range(cuda.threadIdx.x, cols, 32):
            top = max(top, scores[row, col])
        top = warp_max(top)
        for col in range(cuda.threadIdx.x, cols, 32):
            total += math.exp(scores[row, col] - top)
        total = warp_sum(total)
        if cuda.threadIdx.x == 0:
            loss[row] = top + math.log(total) - scores[row, labels[row]]


def solve(scores, labels, loss, rows, cols):
    score[(rows + WARPS - 1) // WARPS, (32, WARPS)](scores, labels, loss, rows, cols)


if __name__ == "__main__":
    scores = cuda.to_device(np.array([[-102.0, -102.0, -98.2], [-99.5, -102.0, -100.0], [-0.1, -2.0, 1.4]], np.float32))
    labels = cuda.to_device(np.array([1, 2, 1], np.int32))
    loss = cuda.device_array(3, np.float32)
    solve(scores, labels, loss, 3, 3)
    print("expected: 3.45 1.28 3.63")
    print("loss:    ", *(f"{value:.3g}" for value in loss.copy_to_host().flat))
