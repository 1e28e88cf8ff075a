"""A Julia set, iterated with complex numbers and with float32 pairs."""
import numpy as np
from numba import cuda, float32

@cuda.jit
def julia_complex(image, limit):
    x, y = cuda.grid(2)
    z, n = complex(3.0 * x / image.shape[1] - 1.5, 2.0 * y / image.shape[0] - 1.0), 0
    while n < limit and abs(z) < 2.0:
        z = z * z + complex(-0.8, 0.156)
        n += 1
    image[y, x] = n

@cuda.jit
def julia_pairs(image, limit):
    x, y = cuda.grid(2)
    re, im, n = float32(3.0 * x / image.shape[1] - 1.5), float32(2.0 * y / image.shape[0] - 1.0), 0
    while n < limit and re * re + im * im < float32(4):
        re, im = re * re - im * im - float32(0.8), float32(2) * re * im + float32(0.156)
        n += 1
    image[y, x] = n

image = cuda.device_array((512, 768), np.uint8)
for kernel in (julia_complex, julia_pairs):
    for _ in range(3):
        kernel[(48, 32), (16, 16)](image, 120)
    print(f"{image.copy_to_host().mean():.3f}")
