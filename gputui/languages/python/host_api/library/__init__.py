"""What Numba builds out of kernels: ufuncs, reductions, transposes and random states."""
