"""Workloads, as kernels and as the serial loops that they are timed against. `turn` keeps a launch from being reused.

workloads.py NAME gpu|cpu REPEATS [ELEMENTS]
"""

import sys

import numpy as np
from numba import cuda, float32, njit

TILE = 16


@cuda.jit
def add_gpu(a, b, c, turn):
    i = cuda.grid(1)
    if i < c.size:
        c[i] = a[i] + b[i]


@njit
def add_cpu(a, b, c, turn):
    for i in range(c.size):
        c[i] = a[i] + b[i]


@cuda.jit
def matmul_gpu(a, b, c, turn):
    tile_a = cuda.shared.array((TILE, TILE), float32)
    tile_b = cuda.shared.array((TILE, TILE), float32)
    x, y = cuda.grid(2)
    tx, ty = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        tile_a[ty, tx] = a[y, start + tx]
        tile_b[ty, tx] = b[start + ty, x]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[ty, k] * tile_b[k, tx]
        cuda.syncthreads()
    c[y, x] = total


@njit
def matmul_cpu(a, b, c, turn):
    for y in range(c.shape[0]):
        for x in range(c.shape[1]):
            total = float32(0)
            for k in range(a.shape[1]):
                total += a[y, k] * b[k, x]
            c[y, x] = total


@njit
def escape(real, imag):
    u = v = float32(0)
    for step in range(256):
        if u * u + v * v > float32(4):
            return step
        u, v = u * u - v * v + real, float32(2) * u * v + imag
    return 256


@cuda.jit
def mandelbrot_gpu(real, imag, steps, turn):
    x, y = cuda.grid(2)
    steps[y, x] = escape(real[x], imag[y])


@njit
def mandelbrot_cpu(real, imag, steps, turn):
    for y in range(imag.size):
        for x in range(real.size):
            steps[y, x] = escape(real[x], imag[y])


@cuda.jit
def histogram_gpu(values, unused, counts, turn):
    cuda.atomic.add(counts, values[cuda.grid(1)], 1)


name, side, repeats = sys.argv[1], sys.argv[2], int(sys.argv[3])
random = np.random.default_rng(0).random
if name == "add":
    n = int(sys.argv[4])
    arrays, shape = [random(n, np.float32), random(n, np.float32), np.zeros(n, np.float32)], (-(-n // 256), 256)
elif name == "histogram":
    arrays, shape = [(random(1 << 22) * 256).astype(np.uint8), np.zeros(1), np.zeros(256, np.int32)], (1 << 14, 256)
elif name == "matmul":
    arrays, shape = [random((512, 512), np.float32) for _ in range(3)], ((32, 32), (TILE, TILE))
else:
    axes = [np.linspace(low, low + 3, 1024, dtype=np.float32) for low in (-2, -1.5)]
    arrays, shape = [*axes, np.zeros((1024, 1024), np.int32)], ((32, 128), (32, 8))

work = globals()[f"{name}_{side}"]
if side == "gpu":
    result, arrays, work = arrays[2], [cuda.to_device(array) for array in arrays], work[shape]
for turn in range(repeats):
    work(*arrays, turn)
result = arrays[2].copy_to_host(result) if side == "gpu" else arrays[2]
print(f"{result.mean(dtype=np.float64):.4g}")
