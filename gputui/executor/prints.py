"""The buffer in which the text of device `printf` waits for a flush."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from gputui.executor.limits import DeviceLimits


class PrintBuffer:
    def __init__(self, limits: DeviceLimits) -> None:
        self._limits = limits
        self._running: deque[bytes] = deque()
        self._ended: deque[tuple[float, deque[bytes]]] = deque()
        self._size = 0
        self._muted = False

    @property
    def pending(self) -> bool:
        return self._size > 0

    @contextmanager
    def muted(self) -> Iterator[None]:
        self._muted = True
        try:
            yield
        finally:
            self._muted = False

    def stamp(self, end: float) -> None:
        """Says when the launch that has just printed ends."""
        if self._running:
            self._ended.append((end, self._running))
            self._running = deque()

    def take(self, ended_by: float) -> bytes:
        texts: list[bytes] = []
        while self._ended and self._ended[0][0] <= ended_by:
            texts += self._ended.popleft()[1]
        self._size -= sum(map(len, texts))
        return b"".join(texts)

    def add(self, text: bytes) -> None:
        if self._muted:
            return
        self._running.append(text)
        self._size += len(self._running[-1])
        while self._size > self._limits.printf_bytes:  # It is a ring: the oldest text is lost.
            self._size -= len((self._ended[0][1] if self._ended else self._running).popleft())
            if self._ended and not self._ended[0][1]:
                self._ended.popleft()
