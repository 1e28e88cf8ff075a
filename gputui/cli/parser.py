"""argparse, with short errors that name the nearest match."""

import argparse
import re
from collections import deque
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from gputui.cli.streams import STDERR, STDOUT
from gputui.status import BAD_INPUT

if TYPE_CHECKING:
    from gputui.builds.options import BuildOptions

NVCC_OPTION = re.compile(
    r"-(O\d|[gw]|[lLUW]\S+|m64|fopenmp|-?(arch|gencode|std|Xcompiler|Xptxas|rdc|use_fast_math|fmad|default-stream|"
    r"gpu-architecture|generate-\w+|compiler-options|ptxas-options|relocatable|ex\w+-\w+|ccbin|include)\b.*)"
)
"""The everyday ones."""


class Version(argparse.Action):
    """Looks the version up only when asked, which saves every other start the time."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        STDOUT.write(f"gputui {version('gputui')}\n")
        parser.exit()


class Parser(argparse.ArgumentParser):
    takes_nvcc_flags = False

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

    def read_known(self, words: Sequence[str], in_any_order: bool = False) -> tuple[argparse.Namespace, list[str]]:
        words, build = self._without_nvcc_flags(words) if self.takes_nvcc_flags else (words, None)
        parse = self.parse_known_intermixed_args if in_any_order else self.parse_known_args
        return parse(words, argparse.Namespace(flags=self.long_flags, nvcc_options=build))

    def read(self, words: Sequence[str], in_any_order: bool = False) -> argparse.Namespace:
        options, unknown = self.read_known(words, in_any_order)
        if unknown:
            self.reject_option(unknown[0])
        return options

    def _without_nvcc_flags(self, words: Sequence[str]) -> tuple[list[str], "BuildOptions | None"]:
        """Those before the file. argparse would take `-std=c++17` for `-s` and a value."""
        unread, kept, request = deque(words), [], None
        while unread and unread[0].startswith("-") and unread[0] != "--":
            word = unread.popleft()
            own = self._option_string_actions.get(word)
            if not own and NVCC_OPTION.fullmatch(word):
                from gputui.builds.flags import NVCC, Request, read_flag  # Most commands start without it.

                if read_flag(word, NVCC, request := request or Request(unread=unread)):
                    continue
            kept += [word, *([unread.popleft()] if own and own.nargs != 0 and unread else [])]
        return [*kept, *unread], request.options if request else None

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
        if NVCC_OPTION.fullmatch(word) or word == "-o":
            self.error(f"{word} is an option of nvcc. Put it before the file, or use nvcc itself in gputui shell.")
        if not word.startswith("-"):
            self.error(f"{word!r} is one argument too many.")
        self.reject("option", word.partition("=")[0], self.long_flags)

    def reject(self, what: str, word: str, known: Sequence[str]) -> NoReturn:
        import difflib

        near = difflib.get_close_matches(word, known, n=1)
        self.error(f"There is no {what} {word!r}." + (f" Did you mean {near[0]}?" if near else ""))
