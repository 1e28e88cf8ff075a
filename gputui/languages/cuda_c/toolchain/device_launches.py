"""Readies what clang makes of a launch in device code for the executor, which finds the kernel by its symbol."""

import re

from gputui.ir.text import NAME

KERNEL = re.compile(rf"^define [^@\n]*\bptx_kernel [^@\n]*@({NAME})\(", re.MULTILINE)
BUFFER = re.compile(r"call ptr @cudaGetParameterBuffer\(i64 (?:noundef )?\d+, i64 (?:noundef )?(\d+)\)(?: #\d+)?")


def with_named_children(ir: str) -> str:
    """A kernel's address becomes that of its name, and the buffer for its parameters a local array."""
    if not BUFFER.search(ir):
        return ir
    numbers = {symbol: number for number, symbol in enumerate(KERNEL.findall(ir))}
    ir = BUFFER.sub(lambda size: f"alloca [{max(1, int(size[1]))} x i8], align 64", ir)

    def renamed(use: re.Match[str]) -> str:
        return f"{use[1]}@.kernel{numbers[use[2]]}" if use[2] in numbers else use[0]

    ir = re.sub(r"(?m)^ .*", lambda line: re.sub(rf"(\bptr (?:noundef )?)@({NAME})", renamed, line[0]), ir)
    names = ((symbol.strip('"'), number) for symbol, number in numbers.items())
    return ir + "".join(f'@.kernel{n} = private constant [{len(name) + 1} x i8] c"{name}\\00"\n' for name, n in names)
