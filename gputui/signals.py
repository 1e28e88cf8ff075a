"""Turns ctrl+c and SIGTERM into exceptions, so that every command tidies up, but never inside an import.

msgspec's C module imports `datetime` as it starts, and ignores a failure. It later follows a null pointer.
"""

import signal
import sys
import threading
from types import FrameType

RETRY_SECONDS = 0.02


class Terminated(KeyboardInterrupt):
    """SIGTERM."""


def install() -> None:
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, _on_signal)
    signal.signal(signal.SIGTERM, _on_signal)


def send_to_main_thread(number: int) -> None:
    if sys.platform == "win32":
        signal.raise_signal(number)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, number)


def _on_signal(number: int, frame: FrameType | None) -> None:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    if frame is None:
        raise KeyboardInterrupt if number == signal.SIGINT else Terminated
    retry = threading.Timer(RETRY_SECONDS, send_to_main_thread, [number])
    retry.daemon = True
    retry.start()
