"""Look up embeddings: right, and slow."""

import numpy as np
from numba import cuda


@cuda.jit
def look_up(tokens, table, vectors, rows, cols, words):
    row = cuda.grid(1)
    if row < rows:
        word = tokens[row]
        for col in range(cols):
            vectors[row, col] = table[word, col]


def solve(tokens, table, vectors, rows, cols, words):
    look_up[(rows + 255) // 256, 256](tokens, table, vectors, rows, cols, words)


if __name__ == "__main__":
    tokens = cuda.to_device(np.array([2, 0, 0], np.int32))
    table = cuda.to_device(np.array([[0.6, 0.2], [-0.8, -0.1], [0.0, -0.7]], np.float32))
    vectors = cuda.device_array((3, 2), np.float32)
    solve(tokens, table, vectors, 3, 2, 3)
    print("expected: 0 -0.7 0.6 0.2 0.6 0.2")
    print("vectors: ", *(f"{value:.3g}" for value in vectors.copy_to_host().flat))
