"""Fused attention: right, and slow."""

import math

import numpy as np
from numba import cuda, float32


@cuda.jit
def score(q, k, weights, n, d):
    j, i = cuda.grid(2)
    if j < n:
        total = float32(0)
        for c in range(d):
            total += q[i, c] * k[j, c]
        weights[i, j] = total


@cuda.jit
def softmax(weights, n):
    i = cuda.grid(1)
    if i < n:
        top, total = float32(-math.inf), float32(0)
        for j in range(n):
            top = max(top, weights[i, j])
        for j in range(n):
            total += math.exp(weights[i, j] - top)
        for j in range(n):
            weights[i, j] = math.exp(weights[i, j] - top) / total


@cuda.jit
def mix(weights, v, o, n, d):
    i, c = cuda.blockIdx.x, cuda.threadIdx.x
    total = float32(0)
    for j in range(n):
        total += weights[i, j] * v[j, c]
    o[i, c] = total


def solve(q, k, v, o, n, d):
    weights = cuda.device_array((n, n), np.float32)
    score[((n + 255) // 256, n), 256](q, k, weights, n, d)
    softmax[(n + 31) // 32, 32](weights, n)
    mix[n, d](weights, v, o, n, d)


if __name__ == "__main__":
    q = cuda.to_device(np.array([[-0.8, -0.5], [0.6, 0.2], [-0.8, -0.1]], np.float32))
    k = cuda.to_device(np.array([[0.0, -0.7], [0.5, -0.8], [-0.2, 0.0]], np.float32))
    v = cuda.to_device(np.array([[-0.1, 0.2], [0.5, 0.9], [-0.4, 0.3]], np.float32))
    o = cuda.device_array((3, 2), np.float32)
    solve(q, k, v, o, 3, 2)
    print("expected: -0.031 0.428 0.0459 0.508 -0.0719 0.411")
    print("o:       ", *(f"{value:.3g}" for value in o.copy_to_host().flat))
