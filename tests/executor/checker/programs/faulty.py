"""One bug in each kernel. ../README.md explains the marks."""

import numpy as np
from numba import cuda, int32

FULL = 0xFFFFFFFF


@cuda.jit
def shared_overrun(a):
    s = cuda.shared.array(64, int32)  # FIX: s = cuda.shared.array(65, int32)
    t = cuda.threadIdx.x
    s[t + 1] = t  # BUG: out-of-bounds
    a[t] = t


@cuda.jit
def local_overrun(a):
    digits = cuda.local.array(4, int32)
    for k in range(5):  # FIX: for k in range(4):
        digits[k] = k  # BUG: out-of-bounds
    a[cuda.threadIdx.x] = digits[cuda.threadIdx.x % 4]


@cuda.jit
def row_overrun(image, a):
    t = cuda.threadIdx.x
    a[t] = image[0, t]  # BUG: out-of-bounds FIX: a[t] = image[t // 8, t % 8]


@cuda.jit
def race_within_a_warp(a):
    s = cuda.shared.array(32, int32)
    t = cuda.threadIdx.x
    s[t] = t  # BUG: race-shared
    # FIX: cuda.syncwarp()
    a[t] = s[t ^ 1]  # BUG: race-shared


@cuda.jit
def warp_barrier_between_warps(a):
    s = cuda.shared.array(64, int32)
    t = cuda.threadIdx.x
    s[t] = t  # BUG: race-shared
    cuda.syncwarp()  # FIX: cuda.syncthreads()
    a[t] = s[63 - t]  # BUG: race-shared


@cuda.jit
def block_barrier_between_blocks(a, b):
    i = cuda.grid(1)
    a[i] = i  # BUG: race-global
    cuda.syncthreads()  # FIX: cuda.cg.this_grid().sync()
    b[i] = a[127 - i]  # BUG: race-global


@cuda.jit
def last_block_without_a_fence(parts, done, total):
    if cuda.threadIdx.x == 0:
        parts[cuda.blockIdx.x] = cuda.blockIdx.x + 1  # BUG: race-global
        # FIX: cuda.threadfence()
        if cuda.atomic.add(done, 0, 1) == cuda.gridDim.x - 1:
            for k in range(cuda.gridDim.x):
                total[0] += parts[k]  # BUG: race-global


@cuda.jit
def store_among_atomics(total):
    if cuda.grid(1) == 0:
        total[0] = 5  # BUG: race-global FIX: cuda.atomic.add(total, 0, 5)
    cuda.atomic.add(total, 0, 1)  # BUG: race-global


@cuda.jit
def everyone_writes_its_own_value(a):
    a[0] = cuda.grid(1)  # BUG: race-global FIX: cuda.atomic.max(a, 0, cuda.grid(1))


@cuda.jit
def everyone_writes_one_value(found):
    found[0] = 1  # WARNING: race-global FIX: cuda.atomic.max(found, 0, 1)


@cuda.jit
def a_barrier_in_each_branch(a):
    t = cuda.threadIdx.x
    if t < 32:
        a[t] = 1
        cuda.syncthreads()  # BUG: barrier-divergence FIX: pass
    else:
        cuda.syncthreads()  # BUG: barrier-divergence FIX: pass
        a[t] = 2


@cuda.jit
def return_before_a_barrier(a):
    t = cuda.threadIdx.x
    if t >= 40:  # FIX: if t >= 64:
        return
    cuda.syncthreads()  # BUG: barrier-divergence
    a[t] = t


@cuda.jit
def mask_without_the_caller(a):
    t = cuda.threadIdx.x
    mask = 0xFFFF  # FIX: mask = FULL
    a[t] = cuda.shfl_sync(mask, t, 0)  # BUG: warp-mask


@cuda.jit
def shuffle_from_outside_the_mask(a):
    t = cuda.threadIdx.x
    if t < 16:
        source = 20  # FIX: source = 10
        a[t] = cuda.shfl_sync(0xFFFF, t, source)  # WARNING: warp-mask


@cuda.jit
def dynamic_shared_never_set(a):
    s = cuda.shared.array(0, int32)
    t = cuda.threadIdx.x
    # FIX: s[t] = 0
    a[t] = s[t]  # BUG: uninitialized-shared


def zeros(shape=128):
    return cuda.to_device(np.zeros(shape, np.int32))


shared_overrun[1, 64](zeros())
local_overrun[1, 64](zeros())
row_overrun[1, 64](zeros((8, 8)), zeros())
race_within_a_warp[1, 32](zeros())
warp_barrier_between_warps[1, 64](zeros())
block_barrier_between_blocks[2, 64](zeros(), zeros())
last_block_without_a_fence[4, 32](zeros(), zeros(), zeros())
store_among_atomics[2, 64](zeros())
everyone_writes_its_own_value[2, 64](zeros())
everyone_writes_one_value[2, 64](zeros())
a_barrier_in_each_branch[1, 64](zeros())
return_before_a_barrier[1, 64](zeros())
mask_without_the_caller[1, 32](zeros())
shuffle_from_outside_the_mask[1, 32](zeros())
dynamic_shared_never_set[1, 32, 0, 128](zeros())
cuda.synchronize()
print("finished")
