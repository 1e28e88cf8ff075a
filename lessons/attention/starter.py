"""Fused attention."""

import numpy as np
from numba import cuda


def solve(q, k, v, o, n, d):
    pass  # TODO: write a kernel, and launch it. The arrays are on the device.


if __name__ == "__main__":
    q = cuda.to_device(np.array([[-0.8, -0.5], [0.6, 0.2], [-0.8, -0.1]], np.float32))
    k = cuda.to_device(np.array([[0.0, -0.7], [0.5, -0.8], [-0.2, 0.0]], np.float32))
    v = cuda.to_device(np.array([[-0.1, 0.2], [0.5, 0.9], [-0.4, 0.3]], np.float32))
    o = cuda.device_array((3, 2), np.float32)
    solve(q, k, v, o, 3, 2)
    print("expected: -0.031 0.428 0.0459 0.508 -0.0719 0.411")
    print("o:       ", *(f"{value:.3g}" for value in o.copy_to_host().flat))
