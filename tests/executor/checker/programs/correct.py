"""Correct kernels that look like races or overruns. Each result is asserted."""

import numpy as np
from numba import cuda, float32, int32

FULL = 0xFFFFFFFF
PADDED = np.dtype([("tag", np.int8), ("value", np.float64)], align=True)


@cuda.jit
def lock(mutex, total):
    while cuda.atomic.cas(mutex, 0, 0, 1) != 0:
        pass
    cuda.threadfence()
    total[0] += 1
    cuda.threadfence()
    cuda.atomic.exch(mutex, 0, 0)


@cuda.jit
def last_block(parts, done, total):
    is_last = cuda.shared.array(1, int32)
    t = cuda.threadIdx.x
    if t == 0:
        parts[cuda.blockIdx.x] = cuda.blockIdx.x + 1
        cuda.threadfence()
        is_last[0] = cuda.atomic.add(done, 0, 1) == cuda.gridDim.x - 1
    cuda.syncthreads()
    if is_last[0] and t < cuda.gridDim.x:
        cuda.atomic.add(total, 0, parts[t])


@cuda.jit
def compare_and_swap_loop(total):
    seen = total[0]
    while True:
        found = cuda.atomic.cas(total, 0, seen, seen + 2)
        if found == seen:
            break
        seen = found


@cuda.jit
def half_warps(a):
    s = cuda.shared.array(32, int32)
    t = cuda.threadIdx.x
    s[t] = t
    if t < 16:
        cuda.syncwarp(0x0000FFFF)
        a[t] = s[15 - t]
    else:
        cuda.syncwarp(0xFFFF0000)
        a[t] = s[47 - t]


@cuda.jit
def warp_sum(total):
    value = 1
    for step in (16, 8, 4, 2, 1):
        value += cuda.shfl_down_sync(FULL, value, step)
    if cuda.laneid == 0:
        cuda.atomic.add(total, 0, value)


@cuda.jit
def neighbouring_bytes(a):
    a[cuda.grid(1)] = cuda.grid(1)


@cuda.jit
def fill_fields(records):
    i = cuda.grid(1)
    records[i].tag, records[i].value = 1, i


@cuda.jit
def copy_records(records, copies):
    copies[cuda.grid(1)] = records[cuda.grid(1)]


@cuda.jit
def carved(a):
    counts = cuda.shared.array(0, int32)[:32]
    weights = cuda.shared.array(0, float32)[32:]
    t = cuda.threadIdx.x
    counts[t], weights[t] = t, 2
    cuda.syncthreads()
    a[t] = counts[31 - t] * weights[t ^ 1]


@cuda.jit
def across_the_grid(a, b):
    i = cuda.grid(1)
    a[i] = i
    cuda.cg.this_grid().sync()
    b[i] = a[-1 - i]


@cuda.jit
def whole_blocks_leave(a):
    if cuda.blockIdx.x > 0:
        return
    cuda.syncthreads()
    a[cuda.threadIdx.x] = cuda.syncthreads_count(1 if cuda.threadIdx.x < 5 else 0)


def result(kernel, configuration, arrays=1):
    """The last of `arrays` zeroed arrays, after the launch."""
    on_device = [cuda.to_device(np.zeros(128, np.int32)) for _ in range(arrays)]
    kernel[configuration](*on_device)
    return on_device[-1].copy_to_host()


assert result(lock, (1, 32), 2)[0] == 32
assert result(lock, (8, 1), 2)[0] == 8
assert result(lock, (3, 64), 2)[0] == 192
assert result(last_block, (8, 64), 3)[0] == 36
assert result(compare_and_swap_loop, (2, 64))[0] == 256
assert result(half_warps, (1, 32))[16] == 31
assert result(warp_sum, (2, 64))[0] == 128
assert result(carved, (1, 32, 0, 256))[0] == 62
assert result(across_the_grid, (2, 64), 2)[0] == 127
assert result(whole_blocks_leave, (2, 64))[0] == 5


small = cuda.device_array(99, np.uint8)
neighbouring_bytes[3, 33](small)
assert small.copy_to_host()[98] == 98

filled, copied = cuda.device_array(32, PADDED), cuda.device_array(32, PADDED)
fill_fields[1, 32](filled)
copy_records[1, 32](filled, copied)
assert copied.copy_to_host()["value"][31] == 31
print("finished")
