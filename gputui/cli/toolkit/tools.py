"""The tools. Each is a row here, and a module with `execute(name, words)`, which returns the exit status."""

TOOLS = {
    "nvprof": "nvprof",
    "ncu": "ncu",
    "nv-nsight-cu-cli": "ncu",
    "nsys": "nsys",
    "compute-sanitizer": "sanitizer",
    "cuda-memcheck": "sanitizer",
    "nvidia-smi": "smi",
}
INTERPRETERS = {"python": "python", "python3": "python"}
"""Only a notebook has these on its PATH."""
