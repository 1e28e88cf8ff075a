"""Many small products."""

import numpy as np
from numba import cuda, float32

MOST = 16


@cuda.jit
def multiply(a, b, c, count, side):
    left, right = cuda.shared.array((MOST, MOST), float32), cuda.shared.array((MOST, MOST), float32)
    m, row, col = cuda.blockIdx.x, cuda.threadIdx.y, cuda.threadIdx.x
    inside = row < side and col < side
    left[row, col] = a[m, row, col] if inside else float32(0)
    right[row, col] = b[m, row, col] if inside else float32(0)
    cuda.syncthreads()
    total = float32(0)
    for k in range(MOST):
        total += left[row, k] * right[k, col]
    if inside:
        c[m, row, col] = total


def solve(a, b, c, count, side):
    multiply[count, (MOST, MOST)](a, b, c, count, side)


if __name__ == "__main__":
    a = cuda.to_device(np.array([[[2.0, -3.0], [-2.0, -2.0]], [[-2.0, 2.0], [3.0, 1.0]]], np.float32))
    b = cuda.to_device(np.array([[[-3.0, -3.0], [-1.0, 0.0]], [[1.0, 0.0], [-2.0, -2.0]]], np.float32))
    c = cuda.device_array((2, 2, 2), np.float32)
    solve(a, b, c, 2, 2)
    print("expected: -3 -6 8 6 -6 -4 1 -2")
    print("c:       ", *(f"{value:.3g}" for value in c.copy_to_host().flat))
