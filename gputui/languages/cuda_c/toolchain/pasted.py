"""Characters that come with code copied from a web page, a slide or a book."""

import unicodedata

from gputui.kinds import Kind
from gputui.languages.cuda_c.toolchain.sources import Sources
from gputui.problem import Place, Problem

LOOK_ALIKES = {
    '"': "\u201c\u201d\u201e\u2033\u301d\u301e",
    "'": "\u2018\u2019\u2032\u00b4",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2212",
    "*": "\u00d7\u2217\u204e",
    "/": "\u00f7\u2044\u2215",
    ".": "\u3002",
    ",": "\u3001",
    "[": "\u3010",
    "]": "\u3011",
    "<": "\u3008\u2039\u27e8",
    ">": "\u3009\u203a\u27e9",
    "<<": "\u00ab\u300a\u226a",
    ">>": "\u00bb\u300b\u226b",
    "<<<": "\u22d8",
    ">>>": "\u22d9",
    "<=": "\u2264",
    ">=": "\u2265",
    "!=": "\u2260",
    "->": "\u2192",
    "^": "\u02c6",
    "~": "\u02dc\u223c",
    "|": "\u2223",
    "": "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff",
}
"""Beyond those that Unicode itself maps to ASCII: full-width forms, ligatures and the many spaces."""
REPLACEMENTS = {character: plain for plain, characters in LOOK_ALIKES.items() for character in characters}
CONTROLS = {"\x1b": "ESC, the start of a terminal's colour code"}
QUOTED_LINES = 3


def pasted_characters(sources: Sources) -> dict[str, list[Place]]:
    found: dict[str, list[Place]] = {}
    for place, match in sources.search(r"[^\t-\r\x1a -~]"):
        if _replacement(match[0]).isascii():
            found.setdefault(match[0], []).append(place)
        if len(found.get(match[0], ())) > 500:  # Enough to make the point, in a file that is all prose.
            break
    return found


def pasted_problem(character: str, places: list[Place]) -> Problem:
    plain = _replacement(character)
    name = f"U+{ord(character):04X} {CONTROLS.get(character) or unicodedata.name(character, 'control').lower()}"
    what = f"{character} ({name})" if plain.strip() else f"an invisible character ({name})"
    advice = {"": "Delete it, or retype the line.", " ": "Replace it with an ordinary space."}
    return Problem(
        Kind.PASTED_CHARACTER,
        f"The code holds {what}, which usually comes from a web page, a book, a terminal or an input method.",
        advice.get(plain, f"Replace it with {plain}"),
        tuple(dict.fromkeys(places))[:QUOTED_LINES],
        count=len(places),
    )


def _replacement(character: str) -> str:
    if unicodedata.category(character) == "Cc":
        return ""
    return REPLACEMENTS.get(character, unicodedata.normalize("NFKC", character))
