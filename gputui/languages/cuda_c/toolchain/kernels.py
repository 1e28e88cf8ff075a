"""Reads from the device IR which kernels there are, and what the user calls them."""

import re
from pathlib import Path

from msgspec import Struct

from gputui.ir.syntax import name_of
from gputui.languages.cuda_c.toolchain import failures, zig

SYMBOL = r'@("[^"]+"|[\w$.]+)'
KERNEL = re.compile(rf"^define [^@\n]*\bptx_kernel [^@\n]*{SYMBOL}\(.*\)[^()\n]* (#\d+)", re.MULTILINE)
UNDEFINED = re.compile(rf"^declare [^@\n]*{SYMBOL}\(|^{SYMBOL} = external [^\n]*addrspace\([14]\)", re.MULTILINE)
LINKER_REPORT = re.compile(r"undefined symbol: (.*?)\r?\n>>> referenced by .*\(\.data\+0x(\w+)\)")


class KernelInfo(Struct, frozen=True):
    name: str
    """Bare: `reduce`."""
    signature: str
    """As nvprof prints it: `void reduce<256u>(int*, int)`."""
    max_threads: int = 0
    """From `__launch_bounds__`; 0 if there is none."""


def read_module(ir: str, scratch: Path) -> tuple[dict[str, KernelInfo], list[str]]:
    """The kernels by symbol, and the bare names of what the module uses without defining it."""
    groups = {name_of(symbol): group for symbol, group in KERNEL.findall(ir)}
    undefined = [name_of(function or variable) for function, variable in UNDEFINED.findall(ir)]
    signatures = demangle([*groups, *undefined], scratch)
    bounds = dict(re.findall(r'^attributes (#\d+) = .*"nvvm\.maxntid"="(\d+)', ir, re.MULTILINE))
    kernels = {
        symbol: KernelInfo(bare_name(signatures[symbol]), signatures[symbol], int(bounds.get(group, 0)))
        for symbol, group in groups.items()
    }
    return kernels, [bare_name(signatures[symbol]) for symbol in undefined]


def demangle(symbols: list[str], scratch: Path) -> dict[str, str]:
    """The linker holds the only demangler that every machine has. It uses it on symbols that it cannot find."""
    names = {symbol: symbol for symbol in symbols}
    if mangled := [symbol for symbol in names if symbol.startswith("_Z")]:
        assembly, table = scratch / "names.s", scratch / "names.o"
        assembly.write_text(".data\n" + "".join(f'.quad "{symbol}"\n' for symbol in mangled), encoding="utf-8")
        zig.run_ours(["clang", "-target", "x86_64-linux", "-c", assembly, "-o", table], scratch=scratch)
        command: zig.Command = ["ld.lld", "--error-limit=0", table, "-o", scratch / "names"]
        [link] = zig.run(command, scratch=scratch, tick=failures.hold_to_limits)
        names |= {mangled[int(offset, 16) // 8]: name for name, offset in LINKER_REPORT.findall(link.text)}
    return names


def bare_name(signature: str) -> str:
    """Without the return type, namespaces, template arguments and parameters."""
    text, count = signature, 1
    while count:
        text, count = re.subn(r"<[^<>()]*>|\([^()]*\)| const$", "", text)
    return re.split(r"::| ", text.strip())[-1]
