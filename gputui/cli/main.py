"""The `gputui` command. It imports nothing until ctrl+c can be caught."""

import sys

from gputui.status import INTERRUPTED


def main(words: list[str] | None = None) -> int:
    """Without `words` this is the whole process, and takes them from the command line."""
    try:
        from gputui.cli.exit_status import ignore_ctrl_c, status_of

        try:
            return status_of(sys.argv[1:] if words is None else words)
        finally:
            if words is None:
                ignore_ctrl_c()
    except KeyboardInterrupt:
        return INTERRUPTED
