"""What differs between the source languages, once their kernels are IR."""

from typing import NamedTuple


class Dialect(NamedTuple):
    synchronize: str
    syncthreads: str
    syncwarp: str
    threadfence: str
    atomic_add: str
    atomic_cas: str
    between_indices: str
    passes_shapes: bool
    """An array is passed as its address, its size, its shape and its strides."""
    copies_loop_tests: bool
    """The test of a `while` is compiled twice, before the loop and at its end."""
    unrolls_at_run_time: bool


CUDA_C = Dialect(
    "cudaDeviceSynchronize()",
    "__syncthreads()",
    "__syncwarp()",
    "__threadfence()",
    "atomicAdd",
    "atomicCAS",
    "][",
    False,
    False,
    True,
)
NUMBA = Dialect(
    "cuda.synchronize()",
    "cuda.syncthreads()",
    "cuda.syncwarp()",
    "cuda.threadfence()",
    "cuda.atomic.add",
    "cuda.atomic.cas",
    ", ",
    True,
    True,
    False,
)
