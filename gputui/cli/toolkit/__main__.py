"""`python -m gputui.cli.toolkit NAME [ARGS]`."""

import importlib
import sys

from gputui.cli.main import main
from gputui.cli.toolkit.tools import INTERPRETERS, TOOLS


def _execute(words: list[str]) -> int:
    name, *rest = words
    return int(importlib.import_module(f"{__package__}.{(TOOLS | INTERPRETERS)[name]}").execute(name, rest))


sys.exit(main(execute=_execute))
