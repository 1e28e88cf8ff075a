"""Rotates an image with bilinear sampling, by a small, a diagonal and a right angle."""
import math
import numpy as np
from numba import cuda

@cuda.jit
def rotate(src, dst, angle):
    x, y = cuda.grid(2)
    h, w = src.shape
    u = (x - w / 2) * math.cos(angle) - (y - h / 2) * math.sin(angle) + w / 2
    v = (x - w / 2) * math.sin(angle) + (y - h / 2) * math.cos(angle) + h / 2
    c, r = int(math.floor(u)), int(math.floor(v))
    if 0 <= c < w - 1 and 0 <= r < h - 1:
        top = src[r, c] * (c + 1 - u) + src[r, c + 1] * (u - c)
        bottom = src[r + 1, c] * (c + 1 - u) + src[r + 1, c + 1] * (u - c)
        dst[y, x] = top * (r + 1 - v) + bottom * (v - r)
    else:
        dst[y, x] = 0

src = cuda.to_device(np.random.default_rng(22).random((1024, 1024), dtype=np.float32))
dst = cuda.device_array_like(src)
for angle in (0.05, 0.8, 1.57):
    for _ in range(3):
        rotate[(32, 128), (32, 8)](src, dst, angle)
    print(angle, f"{dst.copy_to_host().mean():.4f}")
