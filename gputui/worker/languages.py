"""Which front end runs a file, by its suffix."""

import os
from typing import NamedTuple

from gputui.builds.footer import is_executable


class Language(NamedTuple):
    front_end: str
    """A module with `warm_up()` and `run_program(path, source, arguments, runtime)`."""
    lexer: str
    kernel_pattern: str
    """Finds the definition of a kernel, with its name as the first group."""
    launch_pattern: str
    """Finds a launch, or a kernel being handed on. `{kernel}` stands for any kernel's name."""
    comment_pattern: str
    launch_example: str


PYTHON = Language(
    front_end="gputui.languages.python.program",
    lexer="python",
    kernel_pattern=r"(?m)^[ \t]*@(?:\w+\.)?cuda\.jit(?!.*device\s*=\s*True)(?s:.*?)\bdef\s+(\w+)",
    launch_pattern=r"\b(?:{kernel})\s*(?:\[|\.forall|\.configure|\.specialize|[,)\]}}:])|[=(,]\s*(?:{kernel})\b(?!\s*\()",
    comment_pattern=r"#.*",
    launch_example="{kernel}[blocks, threads](arguments)",
)
CUDA_C = Language(
    front_end="gputui.languages.cuda_c.program",
    lexer="cuda",
    kernel_pattern=r"(?m)^[\w \t<>,]*\b__global__\s(?:\s|void\b|__launch_bounds__\s*\(.*?\))*+(\w+)\s*\(",
    launch_pattern=r"<<<|cudaLaunch",
    comment_pattern=r"//.*|/\*(?s:.*?)\*/",
    launch_example="{kernel}<<<blocks, threads>>>(arguments);",
)
LANGUAGES = {
    **dict.fromkeys((".py", ".pyw", ""), PYTHON),
    **dict.fromkeys((".cu", ".c", ".cpp", ".cc", ".cxx"), CUDA_C),
}

OTHER_FILES = {
    ".ipynb": ("a notebook", "Export it as a script first: jupyter nbconvert --to script NOTEBOOK"),
    **dict.fromkeys((".h", ".hpp", ".cuh"), ("a header", "Give the .cu file that includes it.")),
}
UNKNOWN_FILE = (
    "not a kind of file that gputui runs",
    "Give a .cu file, a .py file that uses numba.cuda, or an executable built in gputui shell.",
)


def language_named(path: str) -> Language | None:
    return CUDA_C if is_executable(path) else LANGUAGES.get(suffix_of(path))


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()
