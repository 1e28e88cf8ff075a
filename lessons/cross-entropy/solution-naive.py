"""Cross-entropy loss: right, and slow."""

import math

import numpy as np
from numba import cuda, float32


@cuda.jit
def score(scores, labels, loss, rows, cols):
    row = cuda.grid(1)
    if row < rows:
        top, total = float32(-math.inf), float32(0)
        for col in range(cols):
            top = max(top, scores[row, col])
        for col in range(cols):
            total += math.exp(scores[row, col] - top)
        loss[row] = top + math.log(total) - scores[row, labels[row]]


def solve(scores, labels, loss, rows, cols):
    score[(rows + 255) // 256, 256](scores, labels, loss, rows, cols)


if __name__ == "__main__":
    scores = cuda.to_device(np.array([[-102.0, -102.0, -98.2], [-99.5, -102.0, -100.0], [-0.1, -2.0, 1.4]], np.float32))
    labels = cuda.to_device(np.array([1, 2, 1], np.int32))
    loss = cuda.device_array(3, np.float32)
    solve(scores, labels, loss, 3, 3)
    print("expected: 3.45 1.28 3.63")
    print("loss:    ", *(f"{value:.3g}" for value in loss.copy_to_host().flat))
