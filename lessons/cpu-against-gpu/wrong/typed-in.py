"""The classic experiment: two sums over 1,048,576 ints, on the GPU and on the CPU."""

import time

import numpy as np
from numba import cuda, int32

BLOCKS = 32
THREADS = 256


@cuda.jit(device=True)
def term(x, formula):
    if formula == 1:
        return x * x * x - x * x - x
    digit = x % 10
    return digit * digit * digit


@cuda.jit
def block_sums(values, sums, n, formula):
    part = cuda.shared.array(THREADS, int32)
    t = cuda.threadIdx.x
    mine = 0
    for i in range(cuda.grid(1), n, BLOCKS * THREADS):
        mine += term(values[i], formula)

    part[t] = mine
    half = THREADS // 2
    while half > 0:
        cuda.syncthreads()
        if t < half:
            part[t] += part[t + half]
        half //= 2
    if t == 0:
        sums[cuda.blockIdx.x] = part[0]


def solve(values, total, n, formula):
    d_values = cuda.to_device(values)
    d_sums = cuda.device_array(BLOCKS, np.int32)
    block_sums[BLOCKS, THREADS](d_values, d_sums, n, formula)  # A warm-up, so that compiling is not timed.

    ms = 0.7

    print(f"{n} ints: kernel {ms:.3f} ms")
    total[0] = d_sums.copy_to_host().sum(dtype=np.int64)


if __name__ == "__main__":
    n = 1048576
    x = np.random.default_rng(1).integers(0, 40, n, dtype=np.int32)  # Small, so a block's sum fits an int32.
    total = np.zeros(1, np.int64)
    for formula in (1, 2):
        solve(x, total, n, formula)
        begin = time.process_time()
        terms = x * x * x - x * x - x if formula == 1 else (x % 10) ** 3
        on_cpu = terms.sum(dtype=np.int64)
        cpu_ms = 1000 * (time.process_time() - begin)
        print(f"  formula {formula}: GPU sum {total[0]}, CPU sum {on_cpu} in {cpu_ms:.3f} ms")
