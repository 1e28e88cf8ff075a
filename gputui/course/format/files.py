"""Reads a course's files, and blames the right one for what is wrong."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from gputui import limits
from gputui.files.reading import FileKind, in_any_case
from gputui.kinds import Kind
from gputui.problem import Place, Refusal

COURSE_FILE = FileKind("a course file", Kind.DAMAGED_COURSE, limits.SOURCE_BYTES, "Save it as plain text.")
NAME = r"^\w[\w.-]*\Z"

Name = Annotated[str, Meta(pattern=NAME)]
"""Safe as the name of a file."""


class TomlTable(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A misspelt field is an error, never a silent default."""


Shape = TypeVar("Shape", bound=TomlTable)


def converted(fields: dict[str, Any], shape: type[Shape], path: Path) -> Shape:
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        words = str(error).replace(f"`str` matching regex {NAME!r}", "a name of letters, digits, -, _ and .")
        cause, _, field = words.replace("Object ", "A table ").partition(" - at `$.")
        raise damaged(path, f"at `{field}: {cause}" if field else cause) from None


def damaged(
    path: Path, cause: str, advice: str = "Correct it, then run: gputui course check", line: int = 0
) -> Refusal:
    message = f"{path}: {cause}{'' if cause.endswith(('.', '?')) else '.'}"
    return COURSE_FILE.refusal(message, advice, Place(str(path), line) if line else None)


def localised(path: Path, locale: str | None) -> Path | None:
    """For `lesson.md`, a locale such as `zh_CN.UTF-8` finds `lesson.zh_CN.md` or `lesson.zh.md`."""
    tag = re.split(r"[^\w-]", locale or "")[0].replace("-", "_")
    names = (tag, tag.replace("_", "-"), tag.split("_")[0]) if tag else ()
    return next(
        filter(os.path.isfile, (in_any_case(path.with_suffix(f".{name}{path.suffix}")) for name in names)), None
    )
