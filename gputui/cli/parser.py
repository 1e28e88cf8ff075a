"""argparse, with short errors that name the nearest match."""

import argparse
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any, NoReturn

from gputui.cli.streams import STDERR, STDOUT
from gputui.status import BAD_INPUT

NVCC_OPTION = re.compile(r"-(O\d|[gG]|l\w+|L.*|-?(arch|gencode|std|Xcompiler|Xptxas|rdc|use_fast_math)\b.*)|-o")


class Version(argparse.Action):
    """Looks the version up only when asked, which saves every other start the time."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        STDOUT.write(f"gputui {version('gputui')}\n")
        parser.exit()


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str, examples: Mapping[str, str]) -> None:
        epilog = "\n".join(["examples:", *(f"  # {purpose}\n  {command}" for command, purpose in examples.items())])
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, f"%(prog)s {usage}", description, epilog, formatter_class=formatter, allow_abbrev=False)
        self.add_argument("--version", action=Version, nargs=0, help="show the version and exit")

    @property
    def flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]

    @property
    def long_flags(self) -> list[str]:
        return [flag for flag in self.flags if flag.startswith("--")]

    def read(self, words: Sequence[str], in_any_order: bool = False) -> argparse.Namespace:
        before_file = list(takewhile(lambda word: not word.endswith((".cu", ".py")), words))
        if len(before_file) < len(words):  # argparse would take `-std=c++17` for `-s` and a value.
            for word in before_file:
                if NVCC_OPTION.fullmatch(word) and word not in self.flags:
                    self.reject_option(word)
        parse = self.parse_known_intermixed_args if in_any_order else self.parse_known_args
        options, unknown = parse(words, argparse.Namespace(flags=self.long_flags))
        if unknown:
            self.reject_option(unknown[0])
        return options

    def changed(self, options: argparse.Namespace, flags: Mapping[str, str]) -> str | None:
        """The first of `flags` that was given. Each is keyed by its name in `options`."""
        return next((flag for name, flag in flags.items() if getattr(options, name) != self.get_default(name)), None)

    def print_help(self, file: object = None) -> None:
        STDOUT.write(self.format_help())

    def error(self, message: str) -> NoReturn:
        from gputui.files.text import one_line

        STDERR.write(f"gputui: error: {one_line(message)}\n  See `{self.prog} --help`.\n")
        self.exit(BAD_INPUT)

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
