# One barrier in the source, which every lane reaches on every pass.
import numpy as np
from numba import cuda


@cuda.jit
def k(passes):
    t = cuda.threadIdx.x
    todo = t % 4 + 1
    while cuda.syncthreads_or(todo):
        passes[t] += 1
        if todo == 0:
            continue
        todo -= 1


p = cuda.to_device(np.zeros(32, np.int32))
k[1, 32](p)
print(p.copy_to_host()[:8])
