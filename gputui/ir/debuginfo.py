"""Turns LLVM's debug metadata into lines of the user's source."""

import os
import re
from collections.abc import Callable

from gputui.ir.code import Location
from gputui.ir.syntax import name_of

FIELD = re.compile(r'(\w+): ("[^"]*"|[^,)]+)')
ATTACHMENT = re.compile(r"!dbg (!\d+)")
TEXTURE_FETCH = re.compile(r'name: "tex[12]D(fetch)?<')


class DebugInfo:
    def __init__(self, nodes: dict[str, str], is_library: Callable[[str], bool]) -> None:
        self._nodes = nodes
        self._fetches = {node for node, body in self._nodes.items() if TEXTURE_FETCH.search(body)}
        self._is_library = is_library
        self._locations: dict[str, Location | None] = {}

    def fields(self, node: str) -> dict[str, str]:
        return dict(FIELD.findall(self._nodes.get(node, "")))

    def location(self, line_of_text: str) -> Location | None:
        """Code inlined from a library belongs to the line that called it."""
        attachment = ATTACHMENT.search(line_of_text)
        if attachment is None:
            return None
        if attachment[1] not in self._locations:
            self._locations[attachment[1]] = self._innermost_user_line(attachment[1])
        return self._locations[attachment[1]]

    def is_in_texture_fetch(self, line_of_text: str) -> bool:
        attachment = ATTACHMENT.search(line_of_text) if self._fetches else None
        node = attachment[1] if attachment else ""
        while fields := self.fields(node):
            if fields.get("scope") in self._fetches:
                return True
            node = fields.get("inlinedAt", "")
        return False

    def _innermost_user_line(self, node: str) -> Location | None:
        while fields := self.fields(node):
            file = self.fields(fields.get("file") or self.fields(fields.get("scope", "")).get("file", ""))
            path = os.path.join(name_of(file.get("directory", "")), name_of(file.get("filename", "")))
            line = int(fields.get("line", 0))
            if line and not self._is_library(path):
                return Location(os.path.normpath(path), line)
            node = fields.get("inlinedAt", "")
        return None
