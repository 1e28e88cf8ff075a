"""What gputui does not run, recognised by its header or by a name that the compiler did not find."""

import re
from typing import NamedTuple

from gputui.kinds import Kind
from gputui.problem import Place, Problem


class Feature(NamedTuple):
    name: str
    headers: str
    names: str = "(?!)"
    advice: str = "gputui runs the kernels that you write yourself: write this step as one."


ON_THE_HOST = "Do without it, or run this program on a machine with a GPU."
FEATURES = (
    Feature("Thrust", r"thrust/", r"thrust$", "Use std::vector, cudaMalloc and a kernel of your own."),
    Feature("CUB", r"cub/", r"cub$"),
    Feature("cuBLAS", r"cublas", r"cublas[A-Z]"),
    Feature("cuFFT", r"cufft", r"cufft[A-Z]"),
    Feature("cuRAND's host API", r"curand_", r"curand[A-Z]", "Use curand_kernel.h, or make the numbers on the host."),
    Feature("cuSPARSE", r"cusparse", r"cusparse[A-Z]"),
    Feature("cuSOLVER", r"cusolver", r"cusolver[A-Z]"),
    Feature("cuDNN", r"cudnn", r"cudnn[A-Z]"),
    Feature("CUTLASS", r"cutlass/|cute/"),
    Feature("NPP", r"npp\w*\.h"),
    Feature(
        "libcu++ (the cuda:: headers)", r"cuda/", r"cuda$", "Use the intrinsics, such as atomicAdd and __syncthreads."
    ),
    Feature("tensor cores (WMMA)", r"mma\.h", r"(nvcuda|wmma)$"),
    Feature("8-bit floating point", r"cuda_fp8", advice="Use float."),
    Feature("CUDA graphs", r"(?!)", r"cudaGraph[A-Z_]|cudaStream(Begin|End)Capture", "Launch the kernels one by one."),
    Feature("surfaces", r"surface_", r"cudaSurfaceObject_t|surf[123]D", "Write to global memory."),
    Feature("the driver API", r"(?!)", r"cu(Init|Ctx|Module|Mem|Device|Launch)|CU[a-z]+$", "Use the cuda* functions."),
    Feature("NVRTC", r"nvrtc", advice="Put the kernel in the program itself."),
    Feature("NCCL and MPI", r"nccl|mpi\.h", advice="gputui models one GPU in one process."),
    Feature("NVML and CUPTI", r"nvml|cupti", advice="gputui prof gives the profile."),
    Feature("graphics (OpenGL and Direct3D)", r"GL/|GLUT/|GLFW/|cuda_(gl|d3d)", r"cudaGraphics|cudaGL", ON_THE_HOST),
    Feature("OpenCV", r"opencv", advice="Read and write images as PPM files, or with a header such as stb_image.h."),
)
DEVICE_LAUNCH = Feature(
    "launches from device code (dynamic parallelism)", "", advice="Launch the kernel from the host."
)
INLINE_PTX = Feature("inline PTX (asm)", "", advice="Write it in C, or with an intrinsic.")
SEPARATE_DEVICE_CODE = Feature(
    "device code linked across files", "", advice="Define it in this file, or #include the file that does."
)


def by_header(header: str) -> Feature | None:
    return next((feature for feature in FEATURES if re.match(feature.headers, header)), None)


def by_name(name: str) -> Feature | None:
    return next((feature for feature in FEATURES if re.match(feature.names, name)), None)


def refusal_of(feature: Feature, places: tuple[Place, ...], detail: str = "") -> Problem:
    return Problem(Kind.NOT_SUPPORTED, f"Not supported: {feature.name}. {detail}".strip(), feature.advice, places)
