"""Colours source text with Pygments."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text, _TokenType
from rich.text import Span

ROLES = {
    Comment.Preproc: "builtin",
    Comment.PreprocFile: "string",
    Comment: "comment",
    String.Doc: "comment",
    String: "string",
    Number: "number",
    Keyword.Constant: "number",
    Keyword.Reserved: "decorator",  # `__global__`, `__shared__` and their kin.
    Keyword: "keyword",
    Operator.Word: "keyword",
    Name.Decorator: "decorator",
    Name.Function: "function",
    Name.Class: "function",
    Name.Builtin: "builtin",
}
"""The first match wins."""
DARK = {
    "comment": "italic #8089ab",
    "string": "#9ece6a",
    "number": "#ff9e64",
    "keyword": "#bb9af7",
    "decorator": "bold #e0af68",
    "function": "bold #7aa2f7",
    "builtin": "#7dcfff",
}
LIGHT = {
    "comment": "italic #6a737d",
    "string": "#22863a",
    "number": "#b35900",
    "keyword": "#7c3aed",
    "decorator": "bold #8a6100",
    "function": "bold #005cc5",
    "builtin": "#007197",
}
COLOURED_ROWS = 10_000
"""Rows past this stay plain: a jump to them would wait for the lexer."""


class Row(NamedTuple):
    spans: list[Span]
    """Their styles are keys of `DARK` and `LIGHT`."""
    closed: bool
    """It ends outside any string or comment, so the lexer can start afresh on the next."""


class Colours:
    """Lexes from the last edit to the last row in view, so a keystroke costs the same in a file of any length."""

    def __init__(self, lexer: str) -> None:
        self._lexer = lexer
        self._rows: list[Row] = []
        self._rest: Iterator[Row] | None = None

    def forget_from(self, row: int) -> None:
        del self._rows[row:]
        while self._rows and not self._rows[-1].closed:
            self._rows.pop()
        self._rest = None

    def spans(self, lines: list[str], row: int) -> list[Span]:
        if len(self._rows) <= row < COLOURED_ROWS:
            self._rest = self._rest or _lex("\n".join(lines[len(self._rows) : COLOURED_ROWS]) + "\n", self._lexer)
            self._rows += islice(self._rest, row + 1 - len(self._rows))
        return self._rows[row].spans if row < len(self._rows) else []


def _lex(text: str, lexer: str) -> Iterator[Row]:
    from pygments.lexers import get_lexer_by_name  # The first frame does without it.

    spans: list[Span] = []
    column, indented = 0, False
    for _, token, value in get_lexer_by_name(lexer).get_tokens_unprocessed(text):
        for index, piece in enumerate(value.split("\n")):
            if index:
                yield Row(spans, closed=token[:1] == Text)
                spans, column = [], 0
            if not column:
                indented = piece[:1].isspace()
            # Resumed inside a body, the C lexer takes `dim3 grid(4);` for a function's declaration.
            doubtful = indented and lexer == "cuda" and token is Name.Function
            if piece and not doubtful and (role := _role(token)):
                spans.append(Span(column, column + len(piece), role))
            column += len(piece)


@cache
def _role(token: _TokenType) -> str | None:
    return next((role for family, role in ROLES.items() if token[: len(family)] == family), None)
