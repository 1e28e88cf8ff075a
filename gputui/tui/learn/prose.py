"""Markdown for lessons: drawings stay as drawn, and Chinese wraps between any two characters."""

import re
from itertools import pairwise
from typing import Any

from rich.cells import cell_len
from textual.content import Content
from textual.widgets import Markdown
from textual.widgets.markdown import MarkdownBlock

from gputui.files.text import printable

WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"
OPENING = "\u3008\u300a\u300c\u300e\u3010\uff08\u201c\u2018("
CLOSING = "\u3001\u3002\u3009\u300b\u300d\u300f\u3011\uff01\uff09\uff0c\uff1a\uff1b\uff1f\u201d\u2019\u2026),.:;!?"
UNBREAKABLE = re.compile(rf"[{OPENING}]*(?:[{WIDE}]|[^\s{WIDE}]+)[{CLOSING}]*|\n")
SPACE_FROM_LINE_END = re.compile(rf"(?<=[{WIDE}]) (?=[{WIDE}])")
DIFF_STYLES = {"+": "$text-success", "-": "$text-error"}
MarkdownParagraph: Any = Markdown.BLOCKS["paragraph_open"]
MarkdownFence: Any = Markdown.BLOCKS["fence"]


def wrapped(content: Content, width: int) -> Content:
    """Textual breaks lines at spaces, of which Chinese has none. No line starts with a comma or ends with a bracket."""
    if width < 2 or not re.search(f"[{WIDE}]", content.plain):
        return content
    spaces = [-1, *(space.start() for space in SPACE_FROM_LINE_END.finditer(content.plain)), len(content)]
    content = Content("").join(content[start + 1 : end] for start, end in pairwise(spaces))
    lines, start = [], 0
    for piece in UNBREAKABLE.finditer(content.plain):
        if piece[0] == "\n" or (piece.start() > start and cell_len(content.plain[start : piece.end()]) > width):
            lines.append(content[start : piece.start()].rstrip())
            start = piece.end() if piece[0] == "\n" else piece.start()
    return Content("\n").join([*lines, content[start:]])


class Paragraph(MarkdownParagraph):  # type: ignore[misc]
    def set_content(self, content: Content) -> None:
        self._unwrapped = content
        super().set_content(content)

    def on_resize(self) -> None:
        self.update(wrapped(self._unwrapped, self.size.width))


class CodeFence(MarkdownFence):  # type: ignore[misc]
    @classmethod
    def highlight(cls, code: str, language: str, *arguments: Any, **options: Any) -> Content:
        """Textual would guess a language for a drawing, and colour it as code."""
        if language == "diff":
            return Content("\n").join(Content.styled(row, DIFF_STYLES.get(row[:1], "")) for row in code.split("\n"))
        return Content(code) if language in ("", "text") else super().highlight(code, language, *arguments, **options)


class Prose(Markdown):
    DEFAULT_CSS = """
    Prose {
        padding: 0; background: transparent;

        MarkdownH1 { content-align: left middle; margin: 0 0 1 0; color: $text-primary; text-style: bold; }
        MarkdownH2, MarkdownH3 { margin: 0 0 1 0; color: $text-accent; text-style: bold; }
        MarkdownFence { margin: 0 0 1 0; color: $foreground; background: $foreground 6%; }
        MarkdownFence > Label { padding: 0 1; }
        &.solution MarkdownFence > Label { width: 100%; text-wrap: wrap; text-overflow: fold; }
        MarkdownTable { margin: 0 0 1 0; }
    }
    """

    def __init__(self, markdown: str = "") -> None:
        super().__init__(printable(markdown), open_links=False)

    def get_block_class(self, block_name: str) -> type[MarkdownBlock]:
        own: dict[str, type[MarkdownBlock]] = {"paragraph_open": Paragraph, "fence": CodeFence, "code_block": CodeFence}
        return own.get(block_name) or super().get_block_class(block_name)
