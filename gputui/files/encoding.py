"""Works out how a text file was saved."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

MARK = "\ufeff"
COOKIE = re.compile(rb"(?:[ \t\f]*(?:#[^\n]*)?\r?\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)")
WIDE = ["utf_32_le", "utf_32_be", "utf_16_le", "utf_16_be"]
CODE_PAGES = ["cp1252", "gb18030", "cp950", "cp932", "cp1251"]


class Encoding(Struct, frozen=True):
    name: str = "utf-8"
    marked: bool = False
    """The file begins with a byte order mark."""
    guessed: bool = False

    def decode(self, data: bytes) -> str:
        return data.decode(self.name).removeprefix(MARK)

    def encode(self, text: str) -> bytes:
        return (MARK + text if self.marked else text).encode(self.name)


def detect_encoding(data: bytes) -> Encoding:
    """The result decodes `data`, and encodes that text as the same bytes, so a save keeps untouched lines."""
    for name, guessed in _candidates(data):
        with suppress(ValueError, LookupError):
            if (text := data.decode(name)).encode(name) == data:
                return Encoding(codecs.lookup(name).name, text.startswith(MARK), guessed)
    return Encoding("latin-1", guessed=True)


def _candidates(data: bytes) -> Iterator[tuple[str, bool]]:
    yield from ((name, False) for name in WIDE if data.startswith(MARK.encode(name)))
    if not (is_wide := b"\0" in data):
        if cookie := COOKIE.match(data):
            yield cookie[1].decode(), False
        yield "utf-8", False
    from charset_normalizer import from_bytes  # Most files are UTF-8, and start sooner without it.

    # The code would drown out a comment or two, and the library judges no language by a few words.
    sample = data if is_wide else b" ".join([word for word in data.split() if not word.isascii()][:1000] * 4)
    matches = from_bytes(sample, cp_isolation=WIDE if is_wide else CODE_PAGES, threshold=0.2 if is_wide else 1)
    yield from ((match.encoding, not is_wide) for match in matches)
