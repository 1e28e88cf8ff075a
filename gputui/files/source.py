"""A user's source file: read however it was saved, and written back the same way."""

import difflib
import os
import re
from pathlib import Path

from msgspec import Struct

from gputui import limits
from gputui.files.atomic import write_atomically
from gputui.files.encoding import Encoding, detect_encoding
from gputui.problem import Place, Problem, Refusal

LINE_END = re.compile(r"\r\n|\r|\n")
COMMENT = re.compile(r"#.*|//.*|/\*.*")


class Source(Struct, frozen=True):
    path: str
    text: str
    """Lines end in `\\n`, whatever the file has."""
    encoding: Encoding = Encoding()
    newline: str = "\n"

    def place_of(self, offset: int) -> Place:
        return Place(self.path, self.text.count("\n", 0, offset) + 1)


def read_source(path: str) -> Source:
    data = _read(path)
    encoding = detect_encoding(data)
    text = encoding.decode(data)
    if "\0" in text:
        raise _not_a_program(f"{path} is a binary file, not source code.", "Give the program's source file.")
    ends = LINE_END.findall(text)
    return Source(path, LINE_END.sub("\n", text), encoding, max(("\n", "\r\n", "\r"), key=ends.count))


def write_source(source: Source) -> None:
    try:
        data = source.encoding.encode(source.text.replace("\n", source.newline))
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        message = f"The file's encoding, {source.encoding.name}, has no {character!r}, so nothing was saved."
        place = source.place_of(source.text.index(character))
        raise Refusal(Problem("cannot-write", message, "Remove that character and save again.", (place,))) from None
    write_atomically(Path(source.path), [data])


def encoding_doubt(source: Source) -> Problem | None:
    """A guessed encoding is worth a word only where it can change what the program does: outside comments."""
    if source.encoding.guessed:
        for number, line in enumerate(source.text.split("\n"), 1):
            if not COMMENT.sub("", line).isascii():
                message = f"This file is not UTF-8 and names no encoding, so it was read as {source.encoding.name}."
                advice = "If this line looks wrong, save the file as UTF-8."
                return Problem("guessed-encoding", message, advice, (Place(source.path, number),), "warning")
    return None


def _read(path: str) -> bytes:
    if os.path.isdir(path):
        raise _not_a_program(f"{path} is a folder, not a program.", "Name a file inside it.")
    try:
        with open(path, "rb") as file:
            data = file.read(limits.SOURCE_BYTES + 1)
    except FileNotFoundError:
        raise Refusal(Problem("missing-file", f"{path}: no such file.", where_to_look(path))) from None
    except OSError as error:
        message = f"{path} cannot be read: {error.strerror}."
        raise Refusal(Problem("unreadable-file", message, "Check its name and permissions.")) from None
    if len(data) > limits.SOURCE_BYTES:
        message = f"{path} is larger than the limit for a source file, {limits.SOURCE_BYTES >> 20} MiB."
        raise _not_a_program(message, "Keep data in a file of its own, and load it from the program.")
    return data


def where_to_look(path: str) -> str:
    folder, name = os.path.split(path)
    try:
        near = difflib.get_close_matches(name, os.listdir(folder or "."), n=1, cutoff=0.7)
    except OSError:
        near = []
    return f"Did you mean {os.path.join(folder, near[0])}?" if near else "Check the name, and the folder you are in."


def _not_a_program(message: str, advice: str) -> Refusal:
    return Refusal(Problem("not-a-program", message, advice))
