"""The `gputui` command. It imports little until ctrl+c can be caught."""

import signal
import sys
from collections.abc import Callable

from gputui import signals
from gputui.status import INTERRUPTED, killed_by


def main(words: list[str] | None = None, execute: Callable[[list[str]], int] | None = None) -> int:
    """Without `words` this is the whole process, and takes them from the command line. `execute` is a tool's."""
    try:
        if words is None:
            signals.install()
        from gputui.cli.exit_status import status_of

        try:
            return status_of(sys.argv[1:] if words is None else words, execute)
        finally:
            if words is None:  # The status is settled, so ctrl+c could only make Python print a traceback.
                signal.signal(signal.SIGINT, signal.SIG_IGN)
    except signals.Terminated:
        return killed_by(signal.SIGTERM)
    except KeyboardInterrupt:
        return INTERRUPTED
