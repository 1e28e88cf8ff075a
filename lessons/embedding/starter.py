"""Look up embeddings."""

import numpy as np
from numba import cuda


def solve(tokens, table, vectors, rows, cols, words):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    tokens = cuda.to_device(np.array([2, 0, 0], np.int32))
    table = cuda.to_device(np.array([[0.6, 0.2], [-0.8, -0.1], [0.0, -0.7]], np.float32))
    vectors = cuda.device_array((3, 2), np.float32)
    solve(tokens, table, vectors, 3, 2, 3)
    print("expected: 0 -0.7 0.6 0.2 0.6 0.2")
    print("vectors: ", *(f"{value:.3g}" for value in vectors.copy_to_host().flat))
