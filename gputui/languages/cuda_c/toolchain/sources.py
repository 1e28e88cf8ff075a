"""Gathers a program's files, and shows clang their decoded and repaired text under their own names."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from gputui.files.source import Source, encoding_doubt, read_source
from gputui.kinds import Kind
from gputui.languages.cuda_c.toolchain.repairs import code_of, repaired
from gputui.problem import Place, Problem, Refusal
from gputui.runtime.settings import BuildOptions

HOST_LANGUAGES = {".c": "c", ".cpp": "c++", ".cc": "c++", ".cxx": "c++"}
HEADER_NAME = re.compile(r'(?:^[ \t]*#[ \t]*include|__has_include[ \t]*\()[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>|\w)', re.M)


class Sources:
    def __init__(self, path: str, text: str, options: BuildOptions) -> None:
        self.files: dict[str, Source] = {}
        """The sources by absolute path, the program first."""
        self.complete = True
        """False if clang may read a file that is not among them."""
        self.include_folders = [folder for folder in options.include_folders if not _is_toolkit(folder)]
        self.program = path
        self._add(Source(path, text))
        further = {os.path.abspath(file): file for file in options.further_files}
        self.further = [file for place, file in further.items() if place != os.path.abspath(path)]
        for file in self.further:
            _check_is_host_code(file)
            self._add(read_source(file))

    def texts(self) -> dict[str, str]:
        return {path: source.text for path, source in self.files.items()}

    def doubts(self) -> list[Problem]:
        return [doubt for source in self.files.values() if (doubt := encoding_doubt(source))]

    def search(self, pattern: str) -> Iterator[tuple[Place, re.Match[str]]]:
        """Looks in the code, not in comments or strings."""
        for source in self.files.values():
            for match in re.finditer(pattern, code_of(source.text)):
                yield source.place_of(match.start()), match

    def places(self, pattern: str) -> tuple[Place, ...]:
        """The first match, if there is one."""
        return next(((place,) for place, _ in self.search(pattern)), ())

    def write_overlay(self, folder: Path) -> Path:
        """The file for `-ivfsoverlay`. The user's own files are never touched, and the program's need not exist."""
        copies: dict[str, Path] = {}
        roots = []
        for path, source in self.files.items():
            copy = copies.setdefault(os.path.realpath(path), folder / f"{len(copies)}.txt")  # For `#pragma once`.
            copy.write_bytes(source.text.encode(errors="replace"))
            roots.append({"type": "file", "name": path, "external-contents": str(copy)})
        overlay = {"version": 0, "use-external-names": False, "roots": roots}
        (folder / "overlay.json").write_bytes(os.fsencode(json.dumps(overlay, ensure_ascii=False)))
        return folder / "overlay.json"

    def _add(self, first: Source) -> None:
        waiting = [first]
        while waiting:
            source = waiting.pop()
            if (path := os.path.abspath(source.path)) not in self.files:
                self.files[path] = source = Source(source.path, repaired(source.text), source.encoding)
                waiting += self._headers_of(source)

    def _headers_of(self, source: Source) -> Iterator[Source]:
        """Conditions are not evaluated, so these are all that it might include."""
        for quoted, angled in HEADER_NAME.findall(source.text):
            if not (quoted or angled):
                self.complete = False
                continue
            folders = ([os.path.dirname(source.path)] if quoted else []) + self.include_folders
            path = next(filter(os.path.isfile, (os.path.join(folder, quoted or angled) for folder in folders)), None)
            if path and os.path.abspath(path) not in self.files:
                try:
                    yield read_source(path)
                except Refusal:  # If it is really needed, clang will read it or say why not.
                    self.complete = False


def host_language(path: str) -> str | None:
    return HOST_LANGUAGES.get(os.path.splitext(path)[1].lower())


def _check_is_host_code(path: str) -> None:
    if path.lower().endswith(".cu"):
        message = f"Not supported: device code linked across files. {path} is a second .cu file."
        raise Refusal(
            Problem(Kind.NOT_SUPPORTED, message, f'Put #include "{os.path.basename(path)}" in the first one.')
        )
    if not host_language(path):
        advice = "--with takes .c and .cpp files. A header needs only its #include, and perhaps -I DIR."
        raise Refusal(Problem(Kind.NOT_A_PROGRAM, f"{path} is not a C or C++ source file.", advice))


def _is_toolkit(folder: str) -> bool:
    """A command copied from a Makefile may name NVIDIA's headers, for which ours stand in."""
    return os.path.isfile(os.path.join(folder, "crt", "host_config.h"))
