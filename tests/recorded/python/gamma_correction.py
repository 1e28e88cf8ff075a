"""Gamma correction of a colour image: computed in float64, in float32, and looked up."""
import numpy as np
from numba import cuda, float32

H, W = 720, 1280

@cuda.jit
def in_double(image, out, table):
    x, y = cuda.grid(2)
    for c in range(3):
        out[y, x, c] = 255 * (image[y, x, c] / 255) ** 0.45

@cuda.jit
def in_single(image, out, table):
    x, y = cuda.grid(2)
    for c in range(3):
        out[y, x, c] = float32(255) * (float32(image[y, x, c]) / float32(255)) ** float32(0.45)

@cuda.jit
def looked_up(image, out, table):
    x, y = cuda.grid(2)
    for c in range(3):
        out[y, x, c] = table[image[y, x, c]]

image = cuda.to_device(np.random.default_rng(33).integers(1, 255, (H, W, 3), dtype=np.uint8))
table = cuda.to_device((255 * (np.arange(256) / 255) ** 0.45).astype(np.uint8))
out = cuda.device_array_like(image)
for kernel in (in_double, in_single, looked_up):
    for _ in range(3):
        kernel[(W // 32, H // 8), (32, 8)](image, out, table)
    print(f"{out.copy_to_host().mean():.2f}")
