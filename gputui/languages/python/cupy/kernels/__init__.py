"""The kernels that a CuPy program writes in CUDA C, which the executor runs."""
