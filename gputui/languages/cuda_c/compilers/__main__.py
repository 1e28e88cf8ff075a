"""`python -m gputui.languages.cuda_c.compilers NAME [ARGS]`, where NAME is nvcc, gcc or g++."""

import sys

from gputui import signals
from gputui.status import FAILED, INTERRUPTED


def main(name: str, *words: str) -> int:
    signals.install()
    from gputui.languages.cuda_c.compilers.driver import Compiler, tell
    from gputui.problem import Refusal

    try:
        return Compiler(name, words).run()
    except Refusal as refusal:
        tell(refusal.problem)
        return FAILED


try:
    sys.exit(main(*sys.argv[1:]))
except KeyboardInterrupt:
    sys.exit(INTERRUPTED)
