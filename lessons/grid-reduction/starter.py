"""Find the warmest of a million readings."""

import numpy as np
from numba import cuda


# TODO: write a kernel that many blocks can share, and launch it twice.
@cuda.jit
def largest(readings, warmest, n):
    mine = readings[0]
    for i in range(n):
        mine = max(mine, readings[i])
    warmest[0] = mine


def solve(readings, warmest, n):
    largest[1, 1](readings, warmest, n)


if __name__ == "__main__":
    n = 1_048_576
    readings = cuda.to_device((np.arange(n) % 1000 / 20.0 - 60).astype(np.float32))
    warmest = cuda.device_array(1, np.float32)
    solve(readings, warmest, n)
    print("warmest:", warmest.copy_to_host()[0])
