"""The structs and enums of native/machine.h, read from it so that the two sides cannot drift apart."""

import ctypes
import re
from enum import IntEnum
from pathlib import Path
from typing import Any

HEADER = (Path(__file__).with_name("native") / "machine.h").read_text(encoding="utf-8")
STRUCT = re.compile(r"^struct (\w+) \{$(.*?)^\};", re.MULTILINE | re.DOTALL)
FIELD = re.compile(r"^ +(\w+)(\*?) (\w+)(?:\[(\d+)\])?;", re.MULTILINE)
ENUM = re.compile(r"^enum (\w+) \{([^}]*)\};", re.MULTILINE)
CONSTANT = re.compile(r"^constexpr \w+ (\w+) = (\d+);", re.MULTILINE)


def _structs() -> dict[str, Any]:
    types: dict[str, Any] = {
        "u64": ctypes.c_uint64,
        "u32": ctypes.c_uint32,
        "Mask": ctypes.c_uint32,
        "u16": ctypes.c_uint16,
        "u8": ctypes.c_uint8,
    }
    for name, body in STRUCT.findall(HEADER):
        fields = []
        for type_name, pointer, field, length in FIELD.findall(body):
            element = types["u64" if pointer else type_name]
            fields.append((field, element * int(length) if length else element))
        types[name] = type(name, (ctypes.Structure,), {"_fields_": fields})
    return types


_STRUCTS = _structs()
_ENUMS: dict[str, Any] = {name: IntEnum(name, members, start=0) for name, members in ENUM.findall(HEADER)}

Launch, Worker, Block, Warp = (_STRUCTS[name] for name in ("Launch", "Worker", "Block", "Warp"))
Site, Traffic, Habit, Visits = (_STRUCTS[name] for name in ("Site", "Traffic", "Habit", "Visits"))
Region, Touch, Trace = (_STRUCTS[name] for name in ("Region", "Touch", "Trace"))
Way, Cache, Misses, Example = (_STRUCTS[name] for name in ("Way", "Cache", "Misses", "Example"))
Shadow, Conflict, Finding, Checker = (_STRUCTS[name] for name in ("Shadow", "Conflict", "Finding", "Checker"))
Mode, Trait, Scope = (_ENUMS[name] for name in ("Mode", "Trait", "Scope"))
Space, Access, FaultKind = (_ENUMS[name] for name in ("Space", "Access", "FaultKind"))
Atomic, Shuffle = _ENUMS["Atomic"], _ENUMS["Shuffle"]
WAYS = int(dict(CONSTANT.findall(HEADER))["WAYS"])


def words(struct: Any) -> int:
    """Its size in 64-bit words, for tables that NumPy holds."""
    return ctypes.sizeof(struct) // 8
