"""CuPy, over the runtime of `numba.cuda`. NumPy computes array operations, and the executor runs users' kernels."""
