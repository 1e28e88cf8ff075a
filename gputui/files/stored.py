"""Reads the TOML and JSON that gputui stores. Each has a `format`, and a later one than ours is never guessed at."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from gputui.files.reading import FileKind, read_text
from gputui.files.source import read_source
from gputui.kinds import Kind
from gputui.problem import Place, Problem, Refusal

Stored = TypeVar("Stored")


class Versioned(Struct):
    format: Annotated[int, Meta(ge=1)]


def read_toml(path: Path, kind: FileKind) -> dict[str, Any]:
    source = read_source(str(path), kind)
    try:
        return tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        advice = 'A line reads like count = 20 or name = "Text", with straight quotes and plain spaces.'
        if source.encoding.guessed:
            advice += f" The file was read as {source.encoding.name}; if that is wrong, save it as UTF-8."
        raise kind.refusal(f"{path} is not TOML: {error}.", advice, line and Place(str(path), int(line[1]))) from None


def read_json(path: str | Path, kind: FileKind, shape: type[Stored], newest: int) -> Stored:
    text, _ = read_text(path, kind)
    if not re.match(r"\s*\{", text):
        raise kind.refusal(f"{path} is not {kind.name}.")
    try:
        refuse_newer(path, msgspec.json.decode(text, type=Versioned).format, newest)
        return msgspec.json.decode(text, type=shape)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise kind.refusal(f"{path} is damaged: {error}.") from None


def refuse_newer(path: str | Path, version: object, newest: int) -> None:
    if type(version) is int and version > newest:
        message = f"{path} is from a newer gputui, in format {version}. This one reads up to format {newest}."
        raise Refusal(Problem(Kind.NEWER_FORMAT, message, "Upgrade gputui to open it."))
