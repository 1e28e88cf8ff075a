"""The headers' enums and structs, read from the headers so that C and Python cannot disagree."""

import ctypes
import re
from functools import cache
from pathlib import Path
from typing import Any

INCLUDE = Path(__file__).parents[1] / "include"
HEADERS = "".join((INCLUDE / name).read_text("utf-8") for name in ("driver_types.h", "gputui/host/properties.h"))
ERRORS = (INCLUDE / "gputui/host/errors.def").read_text("utf-8")

ERROR_CODES = {name: int(code) for name, code in re.findall(r"GPUTUI_ERROR\((\w+), (\d+)", ERRORS)}
ENUMS = {
    enum: {int(value): name for name, value in re.findall(r"(\w+) = (-?\d+)", body)}
    for enum, body in re.findall(r"enum (\w+) \{(.*?)\}", HEADERS, re.DOTALL)
}
"""Each enum's names, by value."""
STRUCTS = {name: body for body, name in re.findall(r"typedef struct \w+ \{(.*?)\} (\w+);", HEADERS, re.DOTALL)}
FIELD = re.compile(r"^ +(\w+) (\*?)(\w+)(?:\[(\d+)\])?", re.MULTILINE)
SCALARS = {"char": ctypes.c_char, "int": ctypes.c_int, "size_t": ctypes.c_size_t, "cudaArray_t": ctypes.c_size_t}


@cache
def c_type(name: str) -> Any:
    if name not in STRUCTS:
        return ctypes.c_int if name in ENUMS else SCALARS[name]
    fields = []
    for kind, star, field, length in FIELD.findall(STRUCTS[name]):
        element = ctypes.c_size_t if star else c_type(kind)
        fields.append((field, element * int(length) if length else element))
    return type(name, (ctypes.Structure,), {"_fields_": fields})
