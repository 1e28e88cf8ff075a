"""Gathers the files that one unit reads."""

import os
import re
from collections.abc import Iterator

from msgspec.structs import replace

from gputui.builds.options import BuildOptions
from gputui.builds.stored import SourceLanguage, Unit
from gputui.files.source import Source, encoding_doubt, read_source
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

LANGUAGES: dict[str, SourceLanguage] = {".cu": "cuda", ".c": "c", ".cpp": "c++", ".cc": "c++", ".cxx": "c++"}
HEADER_NAME = re.compile(r'(?:^[ \t]*#[ \t]*include|__has_include[ \t]*\()[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>|\w)', re.M)


class Gathered:
    """A unit, read from the disk. `source` need not be what its path holds."""

    def __init__(self, source: Source, options: BuildOptions, language: SourceLanguage | None = None) -> None:
        self.is_complete = True
        """False if clang may read a file that is not among the unit's."""
        self._folders = tuple(os.path.abspath(each) for each in options.include_folders if not _is_toolkit(each))
        self._sources: dict[str, Source] = {}
        forced = [self._find(name, os.curdir) or name for name in options.forced_includes]
        self._add([*map(read_source, filter(os.path.isfile, forced)), source])
        options = replace(options, include_folders=self._folders, further_files=(), forced_includes=tuple(forced))
        files = {path: each.text for path, each in self._sources.items()}
        self.unit = Unit(source.path, os.getcwd(), language or language_of(source.path), options, files)

    def doubts(self) -> list[Problem]:
        return [doubt for source in self._sources.values() if (doubt := encoding_doubt(source))]

    def _add(self, waiting: list[Source]) -> None:
        while waiting:
            source = waiting.pop()
            if (path := os.path.abspath(source.path)) not in self._sources:
                self._sources[path] = source
                waiting += self._headers_of(source)

    def _find(self, name: str, beside: str | None) -> str | None:
        folders = [*([] if beside is None else [beside]), *self._folders]
        paths = (os.path.abspath(os.path.join(folder, re.sub(r"\\+", "/", name))) for folder in folders)
        return next(filter(os.path.isfile, paths), None)

    def _headers_of(self, source: Source) -> Iterator[Source]:
        """Conditions are not evaluated, so these are all that it might include."""
        for quoted, angled in HEADER_NAME.findall(source.text):
            self.is_complete &= bool(quoted or angled)
            path = self._find(quoted or angled, os.path.dirname(source.path) if quoted else None)
            if path and path not in self._sources:
                try:
                    yield read_source(path)
                except Refusal:  # If it is really needed, clang will read it or say why not.
                    self.is_complete = False


def language_of(path: str) -> SourceLanguage:
    if language := LANGUAGES.get(os.path.splitext(path)[1].lower()):
        return language
    advice = f"Name {', '.join(LANGUAGES)} files. A header needs only its #include, and perhaps -I DIR."
    raise Refusal(Problem(Kind.NOT_A_PROGRAM, f"{path} is not a CUDA, C or C++ source file.", advice))


def _is_toolkit(folder: str) -> bool:
    """A command copied from a Makefile may name NVIDIA's headers, for which ours stand in."""
    return os.path.isfile(os.path.join(folder, "crt", "host_config.h")) or os.path.abspath(folder) == "/usr/include"
