"""The exit statuses that gputui chooses. Any other is the program's own."""

FAILED = 1
BAD_INPUT = 2
OUR_BUG = 70
"""EX_SOFTWARE, from sysexits.h."""
TIMED_OUT = 124
"""As from timeout(1)."""
INTERRUPTED = 130
CLOSED_PIPE = 141
"""As from SIGPIPE."""


def killed_by(signal: int) -> int:
    """As a shell reports it."""
    return 128 + signal
