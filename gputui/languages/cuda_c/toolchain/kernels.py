"""Reads from the device IR which kernels there are, and what the user calls them."""

import re

from msgspec import Struct

from gputui.ir.syntax import name_of
from gputui.symbols import bare_name, demangled

SYMBOL = r'@("[^"]+"|[\w$.]+)'
KERNEL = re.compile(rf"^define [^@\n]*\bptx_kernel [^@\n]*{SYMBOL}\(.*\)[^()\n]* (#\d+)", re.MULTILINE)
LIBRARIES = {"cub": "CUB", "thrust": "Thrust"}
LIBRARY_SCOPE = re.compile(r"_ZN\d+(cub|thrust)\d")
"""Their kernels' full names run to thousands of characters."""


class KernelInfo(Struct, frozen=True):
    name: str
    """Bare: `reduce`."""
    signature: str
    """As nvprof prints it: `void reduce<256u>(int*, int)`."""
    max_threads: int = 0
    """The limit from `__launch_bounds__`; 0 if there is none."""
    library: str = ""


def kernels_in(ir: str) -> dict[str, KernelInfo]:
    """By symbol."""
    groups = {name_of(symbol): group for symbol, group in KERNEL.findall(ir)}
    bounds = dict(re.findall(r'^attributes (#\d+) = .*"nvvm\.maxntid"="(\d+)', ir, re.MULTILINE))
    return {symbol: _named(symbol.partition(".")[0], int(bounds.get(group, 0))) for symbol, group in groups.items()}


def _named(symbol: str, max_threads: int) -> KernelInfo:
    symbol = re.sub(r"__intern__\w+$", "", symbol)  # Relocatable code marks a static kernel so.
    if not (scope := LIBRARY_SCOPE.match(symbol)):
        return KernelInfo(bare_name(symbol), demangled(symbol), max_threads)
    agent = re.search(r"\d+([A-Z][a-z][A-Za-z]*?Agent)I", symbol) if "_kernel_agent" in symbol else None
    name = (
        agent[1]
        if agent
        else re.findall(r"(\w+)[<(]", demangled(symbol))[0]
        if demangled(symbol) != symbol
        else "kernel"
    )
    return KernelInfo(name, f"{scope[1]}::{name}", max_threads, LIBRARIES[scope[1]])
