"""Drives a full-screen program through a pseudo-terminal, and times its answers."""

import os
import select
import subprocess
import tempfile
import time

PATIENCE_SECONDS = 120
QUIET_SECONDS = 0.05


class Session:
    """`started` is the time from the command to its first frame."""

    def __init__(self, command):
        self._command = command

    def __enter__(self):
        self._state = tempfile.TemporaryDirectory()
        self._terminal, device = os.openpty()
        environment = os.environ | {"COLUMNS": "160", "LINES": "45", "GPUTUI_STATE": self._state.name}
        start = time.perf_counter()
        self._process = subprocess.Popen(self._command, stdin=device, stdout=device, stderr=device, env=environment)
        os.close(device)
        try:
            self._wait_for("Run F5")
        except BaseException:
            self.__exit__()
            raise
        self.started = time.perf_counter() - start
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)
        self._state.cleanup()

    def time(self, keys, answer=""):
        """Seconds from the keys to the answer, or with none given, to whatever is drawn next."""
        self.rest(QUIET_SECONDS)
        start = time.perf_counter()
        os.write(self._terminal, keys.encode())
        self._wait_for(answer)
        return time.perf_counter() - start

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._read(left)

    def _wait_for(self, text):
        drawn, end = b"", time.perf_counter() + PATIENCE_SECONDS
        while not drawn or text.encode() not in drawn:
            if time.perf_counter() > end:
                raise SystemExit(f"{self._command} never drew {text!r}")
            drawn += self._read(1)

    def _read(self, seconds):
        return os.read(self._terminal, 1 << 16) if select.select([self._terminal], [], [], seconds)[0] else b""
