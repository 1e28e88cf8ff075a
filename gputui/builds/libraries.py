"""The libraries that need no file, since every program has them."""

SYSTEM = ("c", "m", "dl", "rt", "pthread", "stdc++", "c++", "gcc", "gcc_s", "gomp", "omp", "atomic", "stdc++fs", "util")
CUDA = (
    "cudart",
    "cudart_static",
    "cudadevrt",
    "cuda",
    "culibos",
    "nvToolsExt",
    "cublas",
    "cublasLt",
    "curand",
    "cufft",
)


def is_built_in(name: str) -> bool:
    return name in SYSTEM or name in CUDA or name.removesuffix("_static") in CUDA
