"""A raw kernel's arguments. CuPy passes their bytes unchecked, so a wrong type gives wrong results without a word."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gputui.kinds import Kind
from gputui.languages.cuda_c.toolchain.repairs import code_of
from gputui.languages.python.cupy.array import is_scalar, ndarray
from gputui.languages.python.cupy.calls import unsupported_type
from gputui.languages.python.cupy.copying import resident
from gputui.languages.python.cupy.memory import MemoryPointer
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.places import here
from gputui.problem import Problem

C_TYPES = {"float": "f4", "double": "f8", "short": "i2", "int": "i4", "": "i4", "long long": "i8", "size_t": "i8"}
PARAMETER = re.compile(r"\s*(.*?)\s*(\*?)\s*(\w+)\s*(\[\s*\])?\s*")
QUALIFIERS = re.compile(r"\b(const|volatile|unsigned|signed|__restrict__|__restrict)\b")


def packed(value: Any) -> bytes:
    if isinstance(value, MemoryPointer):
        return np.uint64(value.ptr).tobytes()
    if is_scalar(value) or isinstance(value, np.void) or (isinstance(value, np.ndarray) and value.size == 1):
        return np.asarray(value).tobytes()
    if value is None:
        return bytes(8)
    if (array := resident(value)) is not None:
        return packed(array.data)
    if isinstance(value, np.ndarray):
        message = f"You are trying to pass a numpy.ndarray of shape {value.shape} as a kernel parameter."
        raise explained(TypeError(message), Kind.HOST_POINTER_ON_DEVICE, message, "Send it first, with cupy.asarray.")
    raise unsupported_type(value)


def declared_parameters(code: str, kernel: str) -> list[str]:
    found = re.search(rf"\bvoid\s+{re.escape(kernel)}\s*\(([^()<>]*)\)", code_of(code))
    return found[1].split(",") if found else []


def mismatches(kernel: str, declared: list[str], arguments: Sequence[Any]) -> Iterator[Problem]:
    for declaration, value in zip(declared, arguments, strict=False):
        parts = PARAMETER.fullmatch(QUALIFIERS.sub("", declaration))
        if not parts or (spelling := " ".join(parts[1].split())) not in C_TYPES:
            continue
        wanted, is_pointer = np.dtype(C_TYPES[spelling]), bool(parts[2] or parts[4])
        if isinstance(value, ndarray) and value.dtype.kind in "fiu" and is_pointer:
            given, advice = value.dtype, f"Make the array with dtype=cupy.{wanted}."
            is_wrong = (given.kind == "f", given.itemsize) != (wanted.kind == "f", wanted.itemsize)
        elif is_scalar(value) and not is_pointer:
            given, advice = np.asarray(value).dtype, f"Pass cupy.{wanted}(value)."
            is_wrong = "f" in (given.kind, wanted.kind) and given != wanted and value != 0
        else:
            continue
        if is_wrong:
            message = f"{kernel} takes {' '.join(declaration.split())}, and is given {given}, whose bytes it misreads."
            yield Problem(Kind.SIGNATURE_MISMATCH, message, advice, here(), "warning")
