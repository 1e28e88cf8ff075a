# One race in each kernel. Its advice must hold each REMEDY, and the code after FIX, which follows it, must be clean.
import numpy as np
from numba import cuda, int32


@cuda.jit
def second_barrier(a, b):
    tile = cuda.shared.array((8, 8), int32)
    x, y = cuda.threadIdx.x % 8, cuda.threadIdx.x // 8
    for turn in range(2):
        tile[y, x] = turn + x
        cuda.syncthreads()
        b[y, x] += tile[x, y]
        # REMEDY: put cuda.syncthreads() at the end of the loop on line 10 FIX: cuda.syncthreads()


@cuda.jit
def rounds(a, b):
    part, t, half = cuda.shared.array(64, int32), cuda.threadIdx.x, 32
    part[t] = t + 1
    cuda.syncthreads()
    while half:
        if t < half:
            part[t] += part[t + half]
        half //= 2
        # REMEDY: Each round reads what the one before it wrote: put cuda.syncthreads() FIX: cuda.syncthreads()


@cuda.jit
def lost_update(a, b):
    t = cuda.threadIdx.x
    b[2, 5] += t  # REMEDY: Use an atomic, such as cuda.atomic.add FIX: cuda.atomic.add(b, (2, 5), t)


@cuda.jit
def shift(a, b):
    t = cuda.threadIdx.x
    a[t] = a[63 - t] + t + 1  # REMEDY: into a variable FIX: v = a[63 - t]; cuda.syncthreads(); a[t] = v + t + 1


for kernel in second_barrier, rounds, lost_update, shift:
    kernel[1, 64](cuda.to_device(np.zeros(64, np.int32)), cuda.to_device(np.zeros((8, 8), np.int32)))
print("finished")
