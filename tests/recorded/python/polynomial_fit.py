"""Evaluates a polynomial of degree 23 by powers, by Horner's rule, and by that in float32."""
import numpy as np
from numba import cuda, float32

N = 1 << 19

@cuda.jit
def powers(coefficients, x, y):
    i = cuda.grid(1)
    if i < x.size:
        total = 0.0
        for k in range(coefficients.size):
            total += coefficients[k] * x[i] ** k
        y[i] = total

@cuda.jit
def horner(coefficients, x, y):
    i = cuda.grid(1)
    if i < x.size:
        total = 0.0
        for k in range(coefficients.size - 1, -1, -1):
            total = total * x[i] + coefficients[k]
        y[i] = total

@cuda.jit
def horner_single(coefficients, x, y):
    i = cuda.grid(1)
    if i < x.size:
        total, at = float32(0), x[i]
        for k in range(24):
            total = total * at + coefficients[23 - k]
        y[i] = total

rng = np.random.default_rng(9)
coefficients, x = (cuda.to_device(rng.random(n, dtype=np.float32)) for n in (24, N))
y = cuda.device_array_like(x)
for kernel in (powers, horner, horner_single):
    for _ in range(3):
        kernel[N // 256, 256](coefficients, x, y)
    print(f"{y.copy_to_host().mean():.3f}")
