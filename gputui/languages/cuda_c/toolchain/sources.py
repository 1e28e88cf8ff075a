"""Searches the units' files, and shows clang their decoded and repaired text under their own names."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gputui.builds.gathering import HEADER_NAME
from gputui.builds.stored import Unit
from gputui.files.source import Source
from gputui.languages.cuda_c.toolchain.repairs import code_of, repaired
from gputui.problem import Place


class Sources:
    """The texts of some units, for finding what a message is about."""

    def __init__(self, units: Iterable[Unit]) -> None:
        self.units = list(units)
        self.files = {path: Source(path, text) for unit in self.units for path, text in unit.files.items()}

    def search(self, pattern: str) -> Iterator[tuple[Place, re.Match[str]]]:
        """Looks in the code, not in comments or strings."""
        for source in self.files.values():
            for match in re.finditer(pattern, code_of(source.text)):
                yield source.place_of(match.start()), match

    def places(self, pattern: str) -> tuple[Place, ...]:
        """The first match, if there is one."""
        return next(((place,) for place, _ in self.search(pattern)), ())


def write_overlay(unit: Unit, folder: Path) -> Path:
    """The file for `-ivfsoverlay`. The user's own files are never touched, and need not exist."""
    copies: dict[str, Path] = {}
    roots = []
    for path, text in unit.files.items():
        copy = copies.setdefault(os.path.realpath(path), folder / f"{len(copies)}.txt")  # For `#pragma once`.
        copy.write_bytes(repaired(text).encode(errors="replace"))
        roots.append({"type": "file", "name": path, "external-contents": str(copy)})
    overlay = {"version": 0, "use-external-names": False, "roots": roots}
    (folder / "overlay.json").write_bytes(os.fsencode(json.dumps(overlay, ensure_ascii=False)))
    return folder / "overlay.json"


def includes(unit: Unit, header_pattern: str) -> bool:
    names = (quoted or angled for text in unit.files.values() for quoted, angled in HEADER_NAME.findall(text))
    return any(re.match(header_pattern, name) for name in names)
