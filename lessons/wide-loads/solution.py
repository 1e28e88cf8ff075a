"""Make the negative of a picture of bytes."""

import numpy as np
from numba import cuda


@cuda.jit
def invert(image, negative, n):
    for i in range(cuda.grid(1), n, cuda.gridsize(1)):
        negative[i] = ~image[i]


def solve(image, negative, n):
    whole = n - n % 8
    if whole:
        invert[1056, 256](image[:whole].view(np.uint64), negative[:whole].view(np.uint64), whole // 8)
    if whole < n:
        invert[1, 32](image[whole:], negative[whole:], n - whole)


if __name__ == "__main__":
    n = 4_194_304
    image = cuda.to_device((np.arange(n) % 256).astype(np.uint8))
    negative = cuda.device_array(n, np.uint8)
    solve(image, negative, n)
    result = negative.copy_to_host().ravel()
    print("negative:", result[0], result[1], "...", result[-1])
