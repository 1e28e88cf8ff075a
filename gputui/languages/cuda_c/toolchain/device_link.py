"""Joins the device code of several units, where one uses what another defines."""

import re

from gputui.ir.syntax import name_of
from gputui.ir.text import NAME
from gputui.symbols import FILE_SCOPED

DEFINED = re.compile(rf"^define [^@\n]*(@{NAME})\(|^(@{NAME}) = (?!external )", re.MULTILINE)
DECLARED = re.compile(rf"^declare [^@\n]*(@{NAME})\(|^(@{NAME}) = external [^\n]*addrspace\([14]\)", re.MULTILINE)
DROPPED_IF_UNUSED = re.compile(
    r"^(define (?=.*ptx_kernel)|@_Z\S+ = (?=.*externally_initialized))(?:internal|linkonce_odr) ", re.M
)
"""Kernels and variables that only the host uses."""


class Clash(Exception):
    """Its argument is LLVM's message."""


def defined_in(ir: str) -> set[str]:
    names = {name_of(function or variable) for function, variable in DEFINED.findall(ir)}
    return {name for name in names if not (FILE_SCOPED.match(name) or name.startswith((".", "llvm.")))}


def declared_in(ir: str) -> set[str]:
    return {name_of(function or variable) for function, variable in DECLARED.findall(ir)}


def private_name(symbol: str, unit: str) -> str:
    return f"{symbol}.{unit[:8]}" if FILE_SCOPED.match(symbol) else symbol


def linked(modules: dict[str, str]) -> str:
    """`modules` go by their units' names. Two files may each have a static kernel or variable of one name."""
    import llvmlite.binding as llvm  # Loaded late: most builds never need it.

    context, parsed = llvm.create_context(), []
    for unit, ir in modules.items():
        renamed = re.sub(r"(?<=[@$])_Z\w+", lambda symbol, unit=unit: private_name(symbol[0], unit), ir)  # type: ignore[misc]
        parsed.append(llvm.parse_assembly(DROPPED_IF_UNUSED.sub(r"\1weak_odr ", renamed), context))
    try:
        for other in parsed[1:]:
            parsed[0].link_in(other)
    except RuntimeError as error:
        raise Clash(str(error)) from None
    return str(parsed[0])
