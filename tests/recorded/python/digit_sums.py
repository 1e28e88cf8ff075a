"""Counts Harshad numbers, with the digits taken by division and from a table of thousands."""
import numpy as np
from numba import cuda

N = 1 << 20
SUMS = np.array([sum(map(int, str(n))) for n in range(1000)], np.int32)

@cuda.jit
def by_digit(flags):
    n = cuda.grid(1) + 1
    rest, total = n, 0
    while rest > 0:
        total += rest % 10
        rest //= 10
    flags[n - 1] = n % total == 0

@cuda.jit
def by_thousand(flags, sums):
    n = cuda.grid(1) + 1
    total = sums[n % 1000] + sums[n // 1000 % 1000] + sums[n // 1000000]
    flags[n - 1] = n % total == 0

flags, sums = cuda.device_array(N, np.uint8), cuda.to_device(SUMS)
for _ in range(3):
    by_digit[N // 256, 256](flags)
print(flags.copy_to_host().sum())
for _ in range(3):
    by_thousand[N // 256, 256](flags, sums)
print(flags.copy_to_host().sum())
