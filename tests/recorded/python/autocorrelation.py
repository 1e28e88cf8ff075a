"""The autocorrelation of short signals at 32 lags, from global memory and from shared."""
import numpy as np
from numba import cuda, float32

SIGNALS, LENGTH, LAGS = 2048, 256, 32

@cuda.jit
def from_global(signals, out):
    s, lag = cuda.blockIdx.x, cuda.threadIdx.x
    total = float32(0)
    for k in range(LENGTH - LAGS):
        total += signals[s, k] * signals[s, k + lag]
    out[s, lag] = total

@cuda.jit
def from_shared(signals, out):
    own = cuda.shared.array(LENGTH, float32)
    s, lag = cuda.blockIdx.x, cuda.threadIdx.x
    for k in range(lag, LENGTH, LAGS):
        own[k] = signals[s, k]
    cuda.syncthreads()
    total = float32(0)
    for k in range(LENGTH - LAGS):
        total += own[k] * own[k + lag]
    out[s, lag] = total

signals = cuda.to_device(np.random.default_rng(10).random((SIGNALS, LENGTH), dtype=np.float32))
out = cuda.device_array((SIGNALS, LAGS), np.float32)
for kernel in (from_global, from_shared):
    for _ in range(3):
        kernel[SIGNALS, LAGS](signals, out)
    print(f"{out.copy_to_host().mean():.2f}")
