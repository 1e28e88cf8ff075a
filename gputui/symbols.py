"""C++ symbols as their source spells them."""

import re
from contextlib import suppress

import pycxxfilt

FILE_SCOPED = re.compile(r"_ZZ?(?:N\d+\w+?)?L\d|_Z.*_GLOBAL__N")
"""How `static` and an unnamed namespace show in a symbol."""


def demangled(symbol: str) -> str:
    """As nvprof prints a kernel: `void reduce<256u>(int*, int)`. What is not mangled stays as it is."""
    with suppress(ValueError):
        return (pycxxfilt.demangle(symbol) if symbol.startswith("_Z") else None) or symbol
    return symbol


def bare_name(symbol: str) -> str:
    """Without the return type, scopes, template arguments, tags and parameters: `reduce`."""
    text, count = demangled(symbol), 1
    while count:
        text, count = re.subn(r"<[^<>()]*>|\([^()]*\)|\[abi:[^]]*\]| const$", "", text)
    return re.split(r"::| ", text.strip())[-1]
