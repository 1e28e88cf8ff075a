"""Reads the tables that assembly.py left in a loaded program."""

import ctypes
from bisect import bisect_right
from collections.abc import Iterable
from itertools import count, islice

from gputui.problem import Place


class Units:
    def __init__(self, library: ctypes.CDLL) -> None:
        self.main = 0
        self.constructors: list[int] = []
        marks: list[tuple[int, Place | None]] = [(0, None)]
        for unit in count():
            try:
                table = ctypes.c_uint64.in_dll(library, f"gputui_unit_{unit}")
            except ValueError:
                break
            marks += self._read(ctypes.addressof(table))
        marks.sort(key=lambda mark: (mark[0], mark[1] is not None))  # One function may end where the next begins.
        self._addresses = [address for address, _ in marks]
        self._places = [place for _, place in marks]

    def place(self, return_address: int) -> Place | None:
        """The line that made a call."""
        return self._places[bisect_right(self._addresses, return_address - 1) - 1] if return_address else None

    def innermost(self, frames: Iterable[int]) -> Place | None:
        return next(filter(None, map(self.place, frames)), None)

    def _read(self, table: int) -> list[tuple[int, Place | None]]:
        words = (ctypes.c_uint64.from_address(address).value for address in count(table, 8))
        main, constructors, file_count, mark_count = islice(words, 4)
        self.main = self.main or main
        self.constructors += islice(words, constructors)
        files = [ctypes.string_at(name).decode() for name in islice(words, file_count)]
        marks = islice(zip(words, words, words, strict=False), mark_count)
        return [(address, Place(files[file], line) if line else None) for address, file, line in marks]
