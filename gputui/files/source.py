"""A user's source file: read however it was saved, and written back the same way."""

import os
import re
from pathlib import Path

from msgspec import Struct

from gputui import limits
from gputui.files.atomic import write_atomically
from gputui.files.encoding import Encoding
from gputui.files.reading import FileKind, read_text
from gputui.kinds import Kind
from gputui.problem import Place, Problem, Refusal

LINE_END = re.compile(r"\r\n|\r|\n")
COMMENT = re.compile(r"#(?!include|define).*|//.*|/\*.*")
PROGRAM = FileKind(
    "a program",
    Kind.NOT_A_PROGRAM,
    limits.SOURCE_BYTES,
    advice="Give the program's source file, saved as plain text.",
    if_too_large="Keep data in a file of its own, and load it from the program.",
    if_notebook="End its name with .ipynb, and give it to gputui run, prof or check.",
)


class Source(Struct, frozen=True, omit_defaults=True):
    path: str
    text: str
    """Lines end in `\\n`, whatever the file has."""
    encoding: Encoding = Encoding()
    newline: str = "\n"
    cells: "tuple[Source, ...]" = ()
    """A notebook's code, each under the name that its lines go by. `text` is then all of them."""
    may_fail: bool = False
    """It is a cell that is meant to raise an exception."""

    def place_of(self, offset: int) -> Place:
        for cell in self.cells:
            if offset <= len(cell.text):
                return cell.place_of(offset)
            offset -= len(cell.text) + 1
        return Place(self.path, self.text.count("\n", 0, offset) + 1)


def read_source(path: str, kind: FileKind = PROGRAM) -> Source:
    text, encoding = read_text(path, kind)
    ends = LINE_END.findall(text)
    return Source(path, LINE_END.sub("\n", text), encoding, max(("\n", "\r\n", "\r"), key=ends.count))


def text_of(file: str, program: Source | None) -> str:
    """The text that ran, which may be newer than its file, or have none. Empty if it cannot be read."""
    for source in (program, *program.cells) if program else ():
        if os.path.realpath(source.path) == os.path.realpath(file):
            return source.text
    try:
        return read_source(file).text
    except Refusal:
        return ""


def write_source(source: Source) -> None:
    try:
        data = source.encoding.encode(source.text.replace("\n", source.newline))
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        message = f"The file's encoding, {source.encoding.name}, has no {character!r}, so nothing was saved."
        place = source.place_of(source.text.index(character))
        raise Refusal(Problem(Kind.CANNOT_WRITE, message, "Remove that character and save again.", (place,))) from None
    write_atomically(Path(source.path), [data])


def encoding_doubt(source: Source) -> Problem | None:
    """A guessed encoding is worth a word only where it can change what the program does: outside comments."""
    if source.encoding.guessed and not source.cells:
        for number, line in enumerate(source.text.split("\n"), 1):
            if not COMMENT.sub("", line).isascii():
                message = f"This file is not UTF-8 and names no encoding, so it was read as {source.encoding.name}."
                advice = "If this line looks wrong, save the file as UTF-8."
                return Problem(Kind.GUESSED_ENCODING, message, advice, (Place(source.path, number),), "warning")
    return None
