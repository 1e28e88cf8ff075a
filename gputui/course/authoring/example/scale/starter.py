import numpy as np
from numba import cuda


@cuda.jit
def scale(x, y, factor, n):
    # TODO: scale this thread's element, if it has one.
    pass


if __name__ == "__main__":
    n = 1000
    x = cuda.to_device(np.arange(n, dtype=np.float32))
    y = cuda.to_device(np.zeros(n, dtype=np.float32))
    scale[(n + 255) // 256, 256](x, y, np.float32(2), n)
    print("y ends with", y.copy_to_host()[-1])
