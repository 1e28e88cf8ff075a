"""A dense layer with ReLU, with the weights stored by output and by input."""
import numpy as np
from numba import cuda, float32

BATCH, INPUTS, OUTPUTS = 256, 300, 128

@cuda.jit
def by_output(x, w, bias, y):
    j, b = cuda.grid(2)
    if b < y.shape[0] and j < y.shape[1]:
        total = bias[j]
        for k in range(x.shape[1]):
            total += x[b, k] * w[j, k]
        y[b, j] = max(total, float32(0))

@cuda.jit
def by_input(x, w, bias, y):
    j, b = cuda.grid(2)
    if b < y.shape[0] and j < y.shape[1]:
        total = bias[j]
        for k in range(INPUTS):
            total += x[b, k] * w[k, j]
        y[b, j] = max(total, float32(0))

rng = np.random.default_rng(31)
x, bias = cuda.to_device(rng.random((BATCH, INPUTS), np.float32)), cuda.to_device(rng.random(OUTPUTS, np.float32))
weights, y = rng.standard_normal((OUTPUTS, INPUTS), np.float32), cuda.device_array((BATCH, OUTPUTS), np.float32)
for kernel, layout in ((by_output, weights), (by_input, weights.T.copy())):
    w = cuda.to_device(layout)
    for _ in range(3):
        kernel[(OUTPUTS // 32, BATCH // 8), (32, 8)](x, w, bias, y)
    print(f"{y.copy_to_host().mean():.3f}")
