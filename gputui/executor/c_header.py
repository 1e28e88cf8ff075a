"""Reads the enums and structs of our own C headers, so that C and Python cannot drift apart."""

import ctypes
import re
from typing import Any

ENUM = re.compile(r"\benum (\w+) \{([^}]*)\}")
MEMBER = re.compile(r"(\w+)(?: = (-?\d+))?")
STRUCT = re.compile(r"\bstruct (\w+) \{(.*?)\} ?(\w*);", re.DOTALL)
FIELD = re.compile(r"^ +(\w+)(\** \**)(\w+)(?:\[(\d+)\])?", re.MULTILINE)
COMMENT = re.compile(r"//.*")


class CHeader:
    """A struct has one plain field a line. A pointer is read as a number, and so is an enum."""

    def __init__(self, text: str, scalars: dict[str, Any]) -> None:
        text = COMMENT.sub("", text)
        self.enums = {name: _members(body) for name, body in ENUM.findall(text)}
        self._bodies = {alias or name: body for name, body, alias in STRUCT.findall(text)}
        self._types = scalars | dict.fromkeys(self.enums, ctypes.c_int)

    def c_type(self, name: str) -> Any:
        if name not in self._types:
            fields = []
            for kind, stars, field, length in FIELD.findall(self._bodies[name]):
                element = ctypes.c_uint64 if "*" in stars else self.c_type(kind)
                fields.append((field, element * int(length) if length else element))
            self._types[name] = type(name, (ctypes.Structure,), {"_fields_": fields})
        return self._types[name]


def _members(body: str) -> dict[str, int]:
    members, value = {}, -1
    for name, given in MEMBER.findall(body):
        value = members[name] = int(given) if given else value + 1
    return members
