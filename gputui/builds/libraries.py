"""The libraries that need no file, since every program has them."""

SYSTEM = ("c", "m", "dl", "rt", "pthread", "stdc++", "c++", "gcc", "gcc_s", "gomp", "omp", "atomic", "stdc++fs", "util")
NPP_PARTS = ("c", "ial", "icc", "idei", "if", "ig", "im", "ist", "isu", "itc", "s")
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
ABSENT = ("nvrtc", "nvjpeg", "cusparse", "cusolver", *(f"npp{part}" for part in NPP_PARTS))
"""gputui has none of these. Unless CMake finds them, one program that uses one stops all the others."""


def is_built_in(name: str) -> bool:
    return name in SYSTEM or name in CUDA or name.removesuffix("_static") in CUDA
