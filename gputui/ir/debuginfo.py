"""Turns LLVM's debug metadata into lines of the user's source."""

import os
import re
from collections.abc import Callable
from typing import Literal

from gputui.ir.code import Location
from gputui.ir.syntax import name_of

FIELD = re.compile(r'(\w+): ("[^"]*"|[^,)]+)')
ATTACHMENT = re.compile(r"!dbg (!\d+)")
SUBPROGRAM = re.compile(r"^(!\d+) = distinct !DISubprogram\(", re.MULTILINE)
TEMPLATE = re.compile(r'name: "(\w+)<')
MemoryPath = Literal["texture", "read only", "past L1"]
MEMORY_PATHS: dict[str, MemoryPath] = {
    **dict.fromkeys(("tex1Dfetch", "tex1D", "tex2D", "tex3D", "tex1DLayered", "tex2DLayered"), "texture"),
    "__ldg": "read only",
    "__ldcg": "past L1",
    "__ldcv": "past L1",
}
"""CUDA's templates whose loads do not go the usual way."""


class DebugInfo:
    def __init__(self, nodes: dict[str, str], is_library: Callable[[str], bool]) -> None:
        self._nodes = nodes
        names = ((node, TEMPLATE.search(body)) for node, body in nodes.items())
        self._paths = {node: MEMORY_PATHS[name[1]] for node, name in names if name and name[1] in MEMORY_PATHS}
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

    def users_functions(self, text: str) -> set[str]:
        """The names of those that `text` defines, whether or not they have been inlined."""
        described = map(self.fields, SUBPROGRAM.findall(text))
        return {
            name_of(each["name"]) for each in described if "name" in each and not self._is_library(self._path(each))
        }

    def _path(self, fields: dict[str, str]) -> str:
        file = self.fields(fields.get("file") or self.fields(fields.get("scope", "")).get("file", ""))
        return os.path.join(name_of(file.get("directory", "")), name_of(file.get("filename", "")))

    def memory_path(self, line_of_text: str) -> MemoryPath | None:
        attachment = ATTACHMENT.search(line_of_text) if self._paths else None
        node = attachment[1] if attachment else ""
        while fields := self.fields(node):
            if path := self._paths.get(fields.get("scope", "")):
                return path
            node = fields.get("inlinedAt", "")
        return None

    def _innermost_user_line(self, node: str) -> Location | None:
        while fields := self.fields(node):
            path, line = self._path(fields), int(fields.get("line", 0))
            if line and not self._is_library(path):
                return Location(os.path.normpath(path), line)
            node = fields.get("inlinedAt", "")
        return None
