"""argparse, with short errors that name the nearest match."""

import argparse
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NoReturn

NVCC_OPTION = re.compile(r"-(O\d|[gG]|l\w+|L.*|-?(arch|gencode|std|Xcompiler|Xptxas|rdc|use_fast_math)\b.*)|-o")


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, f"%(prog)s {usage}", description, formatter_class=formatter, allow_abbrev=False)

    @property
    def flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]

    @property
    def long_flags(self) -> list[str]:
        return [flag for flag in self.flags if flag.startswith("--")]

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        before_file = list(takewhile(lambda word: not word.endswith((".cu", ".py")), words))
        if len(before_file) < len(words):  # argparse would take `-std=c++17` for `-s` and a value.
            for word in before_file:
                if NVCC_OPTION.fullmatch(word) and word not in self.flags:
                    self.reject_option(word)
        options, unknown = self.parse_known_args(words, argparse.Namespace(flags=self.long_flags))
        if unknown:
            self.reject_option(unknown[0])
        return options

    def error(self, message: str) -> NoReturn:
        from gputui.files.text import one_line

        self.exit(2, f"gputui: error: {one_line(message)}\n  See `{self.prog} --help`.\n")

    def reject_option(self, word: str) -> NoReturn:
        if NVCC_OPTION.fullmatch(word):
            self.error(f"{word} is an option of nvcc that gputui does not need. Leave it out.")
        if not word.startswith("-"):
            self.error(f"{word!r} is one argument too many.")
        self.reject("option", word.partition("=")[0], self.long_flags)

    def reject(self, what: str, word: str, known: Sequence[str]) -> NoReturn:
        import difflib

        near = difflib.get_close_matches(word, known, n=1)
        self.error(f"There is no {what} {word!r}." + (f" Did you mean {near[0]}?" if near else ""))
