"""A moving average of 48 samples, summed afresh, from a shared window, and as a running sum."""
import numpy as np
from numba import cuda, float32

WINDOW, TPB, N = 48, 256, 1 << 19
SPAN = TPB + WINDOW

@cuda.jit
def afresh(x, y):
    i = cuda.grid(1)
    total = float32(0)
    for k in range(WINDOW):
        total += x[i + k]
    y[i] = total / WINDOW

@cuda.jit
def windowed(x, y):
    near = cuda.shared.array(SPAN, float32)
    i, t = cuda.grid(1), cuda.threadIdx.x
    near[t] = x[i]
    if t < WINDOW:
        near[t + TPB] = x[i + TPB]
    cuda.syncthreads()
    total = float32(0)
    for k in range(WINDOW):
        total += near[t + k]
    y[i] = total / WINDOW

@cuda.jit
def running(x, y):
    start = cuda.grid(1) * 64
    total = float32(0)
    for k in range(WINDOW):
        total += x[start + k]
    for i in range(start, start + 64):
        y[i] = total / WINDOW
        total += x[i + WINDOW] - x[i]

x = cuda.to_device(np.random.default_rng(23).random(N + WINDOW, dtype=np.float32))
y = cuda.device_array(N, np.float32)
for kernel, threads in ((afresh, N), (windowed, N), (running, N // 64)):
    for _ in range(3):
        kernel[threads // TPB, TPB](x, y)
    print(f"{y.copy_to_host().max():.4f}")
