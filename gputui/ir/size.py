"""How long a kernel would be with everything inlined, told without inlining it."""

import re

from gputui.ir.reader import DEFINITION, NAME
from gputui.ir.syntax import name_of

CALLEE = re.compile(rf"(@{NAME})\(")
INSTRUCTION = re.compile(r"^ +[%a-z]", re.MULTILINE)


def inlined_size(text: str, kernel: str) -> int:
    """In LLVM instructions. A recursive call stays a call, and counts as one."""
    bodies = {name_of(name): body for _, name, body in DEFINITION.findall(text)}
    callees: dict[str, list[str]] = {}
    sizes: dict[str, int] = {}
    pending = [kernel] if kernel in bodies else []
    while pending:  # Depth first, without Python's own limit on recursion.
        name = pending[-1]
        if name not in callees:
            callees[name] = [callee for callee in map(name_of, CALLEE.findall(bodies[name])) if callee in bodies]
            pending += [callee for callee in dict.fromkeys(callees[name]) if callee not in callees]
            continue
        if pending.pop() not in sizes:
            sizes[name] = len(INSTRUCTION.findall(bodies[name])) + sum(sizes.get(each, 0) for each in callees[name])
    return sizes.get(kernel, 0)
