import numpy as np
from numba import cuda


@cuda.jit
def advance(a):
    a[cuda.grid(1)] += 1


host = np.ones(1 << 18, np.float32)
advance[1024, 256](cuda.to_device(host))
a = cuda.to_device(host) if AFTER else host
for _ in range(50):
    advance[1024, 256](a)
cuda.synchronize()
