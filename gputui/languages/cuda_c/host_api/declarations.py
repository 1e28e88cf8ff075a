"""The enums, structs and error codes of CUDA's headers."""

import ctypes
import re
from pathlib import Path

from gputui.executor.c_header import CHeader

INCLUDE = Path(__file__).parents[1] / "include"
SCALARS = {
    "char": ctypes.c_char,
    "int": ctypes.c_int,
    "size_t": ctypes.c_size_t,
    "unsigned": ctypes.c_uint,
    "dim3": ctypes.c_uint * 3,
    "cudaArray_t": ctypes.c_size_t,
    "cudaHostFn_t": ctypes.c_size_t,
}
HEADER = CHeader(
    "".join(
        (INCLUDE / name).read_text("utf-8")
        for name in ("driver_types.h", "gputui/host/properties.h", "gputui/host/graphs.h")
    ),
    SCALARS,
)
ERRORS = (INCLUDE / "gputui/host/errors.def").read_text("utf-8")

ERROR_CODES = {name: int(code) for name, code in re.findall(r"GPUTUI_ERROR\((\w+), (\d+)", ERRORS)}
ENUMS = {enum: {value: name for name, value in members.items()} for enum, members in HEADER.enums.items()}
"""Each enum's names, by value."""
c_type = HEADER.c_type
