"""Cross-entropy loss."""

import numpy as np
from numba import cuda


def solve(scores, labels, loss, rows, cols):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    scores = cuda.to_device(np.array([[-102.0, -102.0, -98.2], [-99.5, -102.0, -100.0], [-0.1, -2.0, 1.4]], np.float32))
    labels = cuda.to_device(np.array([1, 2, 1], np.int32))
    loss = cuda.device_array(3, np.float32)
    solve(scores, labels, loss, 3, 3)
    print("expected: 3.45 1.28 3.63")
    print("loss:    ", *(f"{value:.3g}" for value in loss.copy_to_host().flat))
