"""Hands a captured program its standard input."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from shutil import copyfileobj
from typing import IO

from gputui.worker.languages import Language


def reads_input(texts: Iterable[str], language: Language) -> bool:
    return any(re.search(language.input_pattern, re.sub(language.comment_pattern, "", text)) for text in texts)


class Feed:
    """Writes in a thread, since a pipe fills when the program does not read."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._writer = pipe, ThreadPoolExecutor(1)

    def type(self, text: str) -> None:
        self._later(lambda: (self._pipe.write(text.encode(errors="replace")), self._pipe.flush()))

    def copy(self, path: str) -> None:
        def copy() -> None:
            with open(path, "rb") as file:
                copyfileobj(file, self._pipe)

        self._later(copy)

    def end(self) -> None:
        self._later(self._pipe.close)

    def _later(self, write: Callable[[], object]) -> None:
        def attempt() -> None:
            with suppress(OSError, ValueError):  # The program has ended.
                write()

        self._writer.submit(attempt)
