"""Kernels' and calls' names as CUPTI gives them, turned into those that a modelled profile has."""

import re
from functools import cache

from gputui.symbols import bare_name, demangled

NUMBA_TYPES = {
    "float": "float32",
    "double": "float64",
    "signed char": "int8",
    "short": "int16",
    "int": "int32",
    "long long": "int64",
    "unsigned char": "uint8",
    "unsigned short": "uint16",
    "unsigned int": "uint32",
    "unsigned long long": "uint64",
}
C_TYPE = re.compile(rf"\b({'|'.join(NUMBA_TYPES)})\b")
NUMBA_ARRAY = re.compile(r"Array<(\w+), (\d+), ([ACF]), \w+, \w+>")
NUMBA_VERSION_TAG = re.compile(r"B\d+v\d+B\d")


@cache
def call_name(name: str) -> str:
    """Without the versions and stream variants that the headers' macros add."""
    return re.sub(r"(_v\d+|_ptsz|_ptds)+$", "", name)


@cache
def kernel_names(symbol: str) -> tuple[str, str]:
    """The bare name and the signature."""
    name, signature = bare_name(symbol), demangled(symbol)
    if NUMBA_VERSION_TAG.search(symbol) and signature != symbol:
        parameters = C_TYPE.sub(lambda found: NUMBA_TYPES[found[1]], signature.rpartition("]")[2])
        return name, name + NUMBA_ARRAY.sub(_array, parameters)
    return name, signature


def _array(found: re.Match[str]) -> str:
    axes = [":"] * int(found[2])
    if axes and found[3] != "A":
        axes[-1 if found[3] == "C" else 0] = "::1"
    return f"{found[1]}[{', '.join(axes)}]"
