"""The structs and enums of native/machine.h, read from it so that the two sides cannot drift apart."""

import ctypes
from collections.abc import Iterator
from ctypes import c_uint8, c_uint16, c_uint32, c_uint64
from enum import IntEnum
from pathlib import Path
from typing import Any

from gputui.executor.c_header import CHeader

_TEXT = (Path(__file__).with_name("native") / "machine.h").read_text(encoding="utf-8")
_SCALARS = {"u64": c_uint64, "u32": c_uint32, "Mask": c_uint32, "u16": c_uint16, "u8": c_uint8}
_HEADER = CHeader(_TEXT, _SCALARS)


def _structs(names: str) -> Iterator[Any]:
    return map(_HEADER.c_type, names.split())


def _enums(names: str) -> Iterator[Any]:
    return (IntEnum(name, _HEADER.enums[name]) for name in names.split())


Launch, Worker, Block, Warp, Region = _structs("Launch Worker Block Warp Region")
Site, Traffic, AccessPatternCache, Visits, Example = _structs("Site Traffic AccessPatternCache Visits Example")
CacheAccess, Trace, Way, Cache, Misses = _structs("CacheAccess Trace Way Cache Misses")
Fault, Shadow, Conflict, Finding, Checker = _structs("Fault Shadow Conflict Finding Checker")
Space, Access, FaultKind, Atomic, WarpCall, Service, Stall = _enums(
    "Space Access FaultKind Atomic WarpCall Service Stall"
)
Mode, Trait, Scope, Distance, Circumstance, ByteState = _enums("Mode Trait Scope Distance Circumstance ByteState")
Role, Move, LanePattern = _enums("Role Move LanePattern")
Handover, Shortcut, Deferred = _structs("Handover Shortcut Deferred")
WAYS, HANDOVERS, GRANULE_BITS, DEFERRED = _HEADER.enums["Sizes"].values()


def words(struct: Any) -> int:
    """Its size in 64-bit words, for tables that NumPy holds."""
    return ctypes.sizeof(struct) // 8
