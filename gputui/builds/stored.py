"""Objects and executables. Each carries its sources and options, so any release can build it again, for any device.

An object is a real one, and an executable a launcher. Both end with a line that holds those as compressed JSON.
"""

import base64
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from gputui import limits
from gputui.builds.footer import FOOTER_BYTES, footer_of, payload_size
from gputui.builds.options import BuildOptions
from gputui.files.reading import FileKind, read_bytes
from gputui.files.stored import Versioned, refuse_newer
from gputui.kinds import Kind

FORMAT = 1
SourceLanguage = Literal["cuda", "c++", "c"]
OBJECT_LINE = re.compile(rb"\nGPUTUI-OBJECT ([\w+/=]+)\n")
BUILT = FileKind("a file that gputui built", Kind.NOT_A_PROGRAM, limits.BUILT_BYTES, "Build it again in gputui shell.")


class Unit(Struct, frozen=True):
    """One source file, and all that compiling it reads."""

    path: str
    """As it was typed, since `__FILE__` shows that."""
    folder: str
    """Where it was typed."""
    language: SourceLanguage
    options: BuildOptions
    files: dict[str, str]
    """Texts by absolute path, its own first."""


class Object(Versioned):
    unit: Unit | None
    """None for what `-dlink` makes."""
    defined: frozenset[str] = frozenset()
    needed: frozenset[str] = frozenset()


class Executable(Versioned):
    units: list[Unit]


Stored = TypeVar("Stored", Object, Executable)


def object_line(stored: Object) -> bytes:
    return b"\nGPUTUI-OBJECT %s\n" % _packed(stored)


def read_objects(path: str) -> list[Object]:
    """All those in an object or an archive."""
    return [_unpacked(text, Object, path) for text in OBJECT_LINE.findall(read_bytes(path, BUILT))]


def executable_ending(units: list[Unit]) -> bytes:
    payload = _packed(Executable(FORMAT, units))
    return b"\n" + payload + footer_of(len(payload))


def read_executable(path: str) -> list[Unit]:
    size = payload_size(path) or 0
    with Path(path).open("rb") as file:
        file.seek(-min(size + FOOTER_BYTES, os.path.getsize(path)), os.SEEK_END)
        return _unpacked(file.read(size), Executable, path).units


def _packed(stored: Versioned) -> bytes:
    return base64.b64encode(zlib.compress(msgspec.json.encode(stored), 1))


def _unpacked(text: bytes, kind: type[Stored], path: str) -> Stored:
    with suppress(ValueError, zlib.error, msgspec.DecodeError):
        data = zlib.decompressobj().decompress(base64.b64decode(text), limits.BUILT_BYTES)
        refuse_newer(Path(path), msgspec.json.decode(data, type=Versioned).format, FORMAT)
        return msgspec.json.decode(data, type=kind)
    raise BUILT.refusal(f"{path} is damaged.")
