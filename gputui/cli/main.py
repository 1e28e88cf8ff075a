"""The `gputui` command. Each command imports what it needs, and no more, because start-up time is felt on every run."""

import importlib
import sys
from collections.abc import Sequence

from gputui.cli.commands import COMMANDS, WORKBENCH
from gputui.cli.parser import Parser


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    name = words[0] if words and words[0] in COMMANDS else ""
    command = COMMANDS.get(name, WORKBENCH)
    module = importlib.import_module(f"gputui.cli.commands.{command.module}")
    parser = Parser(f"gputui {name}".strip(), command.usage, command.purpose)
    try:
        return int(module.execute(module.parse(parser, words[1:] if name else words)))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        from gputui.cli.terminal import abandon_stdout

        abandon_stdout()
        return 0
    except Exception as error:
        from gputui.cli.terminal import BAD_INPUT, Terminal
        from gputui.problem import Refusal

        if not isinstance(error, Refusal):
            raise
        Terminal().show_problem(error.problem)
        return BAD_INPUT
