"""Eight years of savings, kept in memory that both processors can use."""

import numpy as np
from numba import cuda, float32

YEARS = 8


@cuda.jit
def one_year(money, n):
    i = cuda.grid(1)
    if i < n:
        money[i] = money[i] * float32(1.05) - float32(1)


def solve(before, after, n):
    money = cuda.to_device(before)
    for _ in range(YEARS):
        one_year[(n + 255) // 256, 256](money, n)
    cuda.synchronize()
    money.copy_to_host(after)


if __name__ == "__main__":
    n = 524_288
    after = np.empty(n, np.float32)
    solve(np.full(n, 100, np.float32), after, n)
    print(f"100 grows to {after[-1]:.2f}")
