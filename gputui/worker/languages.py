"""Which front end runs a file, by its suffix."""

import os
from typing import NamedTuple

from gputui.builds.footer import is_executable


class Language(NamedTuple):
    front_end: str
    """A module with `warm_up()` and `run_program(source, arguments, runtime)`."""
    lexer: str
    kernel_pattern: str
    """Finds the definition of a kernel, with its name as the first group."""
    launch_pattern: str
    """Finds a launch, or a kernel being handed on. `{kernel}` stands for any kernel's name."""
    comment_pattern: str
    launch_example: str
    input_pattern: str
    """Finds a read of the standard input."""


PYTHON = Language(
    front_end="gputui.languages.python.program",
    lexer="python",
    kernel_pattern=r"(?m)^[ \t]*@(?:\w+\.)?cuda\.jit(?!.*device\s*=\s*True)(?s:.*?)\bdef\s+(\w+)",
    launch_pattern=r"\b(?:{kernel})\s*(?:\[|\.forall|\.configure|\.specialize|[,)\]}}:])|[=(,]\s*(?:{kernel})\b(?!\s*\()",
    comment_pattern=r"#.*",
    launch_example="{kernel}[blocks, threads](arguments)",
    input_pattern=r"(?<![\w.])input\(|\bstdin\b|\bfileinput\b",
)
CUDA_C = Language(
    front_end="gputui.languages.cuda_c.program",
    lexer="cuda",
    kernel_pattern=r"(?m)^[\w \t<>,]*\b__global__\s(?:\s|void\b|__launch_bounds__\s*\(.*?\))*+(\w+)\s*\(",
    launch_pattern=r"<<<|cudaLaunch",
    comment_pattern=r"//.*|/\*(?s:.*?)\*/",
    launch_example="{kernel}<<<blocks, threads>>>(arguments);",
    input_pattern=r"\b(?:scanf|scanf_s|getchar|gets)\s*\(|\b(?:cin|stdin|STDIN_FILENO)\b",
)
NOTEBOOK = PYTHON._replace(front_end="gputui.notebook.program")
LANGUAGES = {
    ".ipynb": NOTEBOOK,
    **dict.fromkeys((".py", ".pyw", ""), PYTHON),
    **dict.fromkeys((".cu", ".c", ".cpp", ".cc", ".cxx"), CUDA_C),
}

HEADERS = (".h", ".hpp", ".cuh")
BUILD_FILES = {"cmakelists.txt": "cmake", "makefile": "make", "gnumakefile": "make"}
"""With the name of each one's tool, which is also that of its lexer."""

OTHER_FILES = dict.fromkeys(HEADERS, ("a header", "Give the .cu file that includes it."))
UNKNOWN_FILE = (
    "not a kind of file that gputui runs",
    "Give a .cu file, a .py file, a notebook, or an executable built in gputui shell.",
)


def language_named(path: str) -> Language | None:
    return CUDA_C if is_executable(path) else LANGUAGES.get(suffix_of(path))


def lexer_for(path: str) -> str:
    """Any other file that a program includes is taken for C."""
    return BUILD_FILES.get(os.path.basename(path).lower()) or (language_named(path) or CUDA_C).lexer


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()
