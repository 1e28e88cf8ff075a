"""Turns a profile's tables into columns for the pipe.

Pickle holds on to the fields of every row until it has finished, which for a long profile takes several times the
memory of the profile itself. Columns cost only their references, and shared objects stay shared.
"""

from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from gputui.profile.profile import Call, Copy, Launch, Profile

Packed = dict[str, Any]
TABLES: dict[str, type[Struct]] = {"launches": Launch, "copies": Copy, "calls": Call}


def pack(profile: Profile) -> Packed:
    packed = asdict(profile)
    for name, row_type in TABLES.items():
        rows = list(packed[name])  # A program that ignores its interrupt may still be adding to it.
        packed[name] = [list(map(attrgetter(field), rows)) for field in row_type.__struct_fields__]
    return packed


def unpack(packed: Packed) -> Profile:
    fields = dict(packed)
    for name, row_type in TABLES.items():
        rows = zip(*packed[name], strict=True)
        fields[name] = [row_type(**dict(zip(row_type.__struct_fields__, row, strict=True))) for row in rows]
    return Profile(**fields)
