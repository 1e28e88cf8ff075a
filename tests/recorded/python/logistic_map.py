"""Lyapunov exponents of the logistic map, with a logarithm each step and with one every eight."""
import math
import numpy as np
from numba import cuda

N, STEPS = 1 << 16, 200

@cuda.jit
def each_step(rates, exponents):
    i = cuda.grid(1)
    r, x, total = rates[i], 0.4, 0.0
    for _ in range(STEPS):
        x = r * x * (1 - x)
        total += math.log(abs(r * (1 - 2 * x)) + 1e-9)
    exponents[i] = total / STEPS

@cuda.jit
def in_eights(rates, exponents):
    i = cuda.grid(1)
    r, x, total = rates[i], 0.4, 0.0
    for _ in range(STEPS // 8):
        product = 1.0
        for _ in range(8):
            x = r * x * (1 - x)
            product *= abs(r * (1 - 2 * x)) + 1e-9
        total += math.log(product)
    exponents[i] = total / STEPS

rates, exponents = cuda.to_device(np.linspace(2.5, 3.5, N)), cuda.device_array(N)
for kernel in (each_step, in_eights):
    for _ in range(3):
        kernel[N // 128, 128](rates, exponents)
    print(f"{exponents.copy_to_host().mean():.3f}")
