"""A tall, thin product."""

import numpy as np
from numba import cuda, float32

MOST = 16
BAND = 128


@cuda.jit
def accumulate(x, gram, n, cols):
    i, j = cuda.threadIdx.y, cuda.threadIdx.x
    total = float32(0)
    band = cuda.shared.array((BAND, MOST), float32)
    for row in range(i, BAND, MOST):
        band[row, j] = (
            x[cuda.blockIdx.x * BAND + row, j] if cuda.blockIdx.x * BAND + row < n and j < cols else float32(0)
        )
    cuda.syncthreads()
    for row in range(BAND):
        total += band[row, i] * band[row, j]
    if i < cols and j < cols:
        cuda.atomic.add(gram, (i, j), total)


def solve(x, gram, n, cols):
    accumulate[(n + BAND - 1) // BAND, (MOST, MOST)](x, gram, n, cols)


if __name__ == "__main__":
    x = cuda.to_device(np.array([[2.0, -2.0], [-2.0, -1.0], [-2.0, 2.0], [2.0, 0.0]], np.float32))
    gram = cuda.to_device(np.zeros((2, 2), np.float32))
    solve(x, gram, 4, 2)
    print("expected: 16 -6 -6 9")
    print("gram:    ", *(f"{value:.3g}" for value in gram.copy_to_host().flat))
