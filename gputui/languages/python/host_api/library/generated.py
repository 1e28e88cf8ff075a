"""Writes the kernels whose parameters are not known until the program asks for one."""

import ast
from collections.abc import Sequence
from typing import Any

from gputui.languages.python.host_api.launching.jit import jit
from gputui.languages.python.kernel_api import NAMES
from gputui.languages.python.places import caller
from gputui.problem import Place


def generate_kernel(name: str, parameters: Sequence[str], count: str, body: Sequence[str], core: Any = None) -> Any:
    """Thread `i` runs `body` if `i` is below `count`. The kernel's cost goes to the user's line that asked for it."""
    head = [f"def kernel({', '.join(parameters)}):", "    i = grid(1)", f"    if i < {count}:"]
    tree = ast.parse("\n".join([*head, *(f"        {line}" for line in body)]))
    place = caller() or Place(__file__, 1)
    for node in ast.walk(tree):
        vars(node).update(lineno=place.line, end_lineno=place.line, col_offset=0, end_col_offset=0)
    scope: dict[str, Any] = {"__name__": "__main__", "grid": NAMES["grid"], "core": core}
    exec(compile(tree, place.file, "exec"), scope)
    scope["kernel"].__name__ = scope["kernel"].__qualname__ = name
    return jit(scope["kernel"])
