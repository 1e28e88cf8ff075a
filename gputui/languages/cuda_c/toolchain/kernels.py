"""Reads from the device IR which kernels there are, and what the user calls them."""

import re

from msgspec import Struct

from gputui.ir.syntax import name_of
from gputui.symbols import bare_name, demangled

SYMBOL = r'@("[^"]+"|[\w$.]+)'
KERNEL = re.compile(rf"^define [^@\n]*\bptx_kernel [^@\n]*{SYMBOL}\(.*\)[^()\n]* (#\d+)", re.MULTILINE)
UNDEFINED = re.compile(rf"^declare [^@\n]*{SYMBOL}\(|^{SYMBOL} = external [^\n]*addrspace\([14]\)", re.MULTILINE)


class KernelInfo(Struct, frozen=True):
    name: str
    """Bare: `reduce`."""
    signature: str
    """As nvprof prints it: `void reduce<256u>(int*, int)`."""
    max_threads: int = 0
    """The limit from `__launch_bounds__`; 0 if there is none."""


def read_module(ir: str) -> tuple[dict[str, KernelInfo], list[str]]:
    """The kernels by symbol, and the bare names of what the module uses without defining it."""
    groups = {name_of(symbol): group for symbol, group in KERNEL.findall(ir)}
    undefined = [name_of(function or variable) for function, variable in UNDEFINED.findall(ir)]
    bounds = dict(re.findall(r'^attributes (#\d+) = .*"nvvm\.maxntid"="(\d+)', ir, re.MULTILINE))
    kernels = {
        symbol: KernelInfo(bare_name(symbol), demangled(symbol), int(bounds.get(group, 0)))
        for symbol, group in groups.items()
    }
    return kernels, list(map(bare_name, undefined))
