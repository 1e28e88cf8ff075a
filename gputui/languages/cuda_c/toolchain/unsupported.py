"""What gputui does not run, recognised by its header or by a name that the compiler did not find."""

import re
from typing import NamedTuple

from gputui.kinds import Kind
from gputui.problem import Place, Problem


class LackingFeature(NamedTuple):
    name: str
    headers: str
    names: str = "(?!)"
    advice: str = "gputui runs the kernels that you write yourself: write this step as one."


ON_THE_HOST = "Do without it, or run this program on a machine with a GPU."
FEATURES = (
    LackingFeature("this part of cuBLAS", r"cublas", r"cublas[A-Z]|CUBLAS(LT)?_"),
    LackingFeature("this part of cuFFT", r"cufft", r"cufft[A-Z]"),
    LackingFeature("this part of cuRAND", r"curand_", r"curand[A-Z]", "Use the XORWOW or Philox generator."),
    LackingFeature("cuSPARSE", r"cusparse", r"cusparse[A-Z]"),
    LackingFeature("cuSOLVER", r"cusolver", r"cusolver[A-Z]"),
    LackingFeature("cuDNN", r"cudnn", r"cudnn[A-Z]"),
    LackingFeature("CUTLASS", r"cutlass/|cute/"),
    LackingFeature("NPP", r"npp\w*\.h"),
    LackingFeature("thread block clusters", r"(?!)", r"__cluster_dims__|cudaLaunchAttributeCluster|cluster_group"),
    LackingFeature("8-bit floating point", r"cuda_fp8", advice="Use float."),
    LackingFeature(
        "the driver API", r"(?!)", r"cu(Init|Ctx|Module|Mem|Device|Launch)|CU[a-z]+$", "Use the cuda* functions."
    ),
    LackingFeature("NVRTC", r"nvrtc", advice="Put the kernel in the program itself."),
    LackingFeature("NCCL and MPI", r"nccl|mpi\.h", advice="Use one process, with --gpus N and peer copies."),
    LackingFeature("NVML and CUPTI", r"nvml|cupti", advice="gputui prof gives the profile."),
    LackingFeature(
        "graphics (OpenGL and Direct3D)", r"GL/|GLUT/|GLFW/|cuda_(gl|d3d)", r"cudaGraphics|cudaGL", ON_THE_HOST
    ),
    LackingFeature(
        "OpenCV", r"opencv", advice="Read and write images as PPM files, or with a header such as stb_image.h."
    ),
)


def by_header(header: str) -> LackingFeature | None:
    return next((feature for feature in FEATURES if re.match(feature.headers, header)), None)


def by_name(name: str) -> LackingFeature | None:
    return next((feature for feature in FEATURES if re.match(feature.names, name)), None)


def refusal_of(feature: LackingFeature, places: tuple[Place, ...], detail: str = "") -> Problem:
    return Problem(Kind.NOT_SUPPORTED, f"Not supported: {feature.name}. {detail}".strip(), feature.advice, places)
