"""Reads a pipe as fast as it fills, and keeps only the end."""

import codecs
import os
import threading

from gputui.limits import OUTPUT_BYTES

SKIPPED = "\n[... output skipped ...]\n"


class Tail:
    def __init__(self, descriptor: int) -> None:
        self.total_bytes = 0
        self._kept = bytearray()
        self._skipped = False
        self._lock = threading.Lock()
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._reader = threading.Thread(target=self._read, args=(descriptor,), daemon=True)
        self._reader.start()

    def take(self, wait: float = 0) -> str:
        """What has arrived since the last call. `wait` allows that many seconds for the pipe to close."""
        self._reader.join(wait)
        with self._lock:
            text = (SKIPPED if self._skipped else "") + self._decoder.decode(self._kept)
            self._kept, self._skipped = bytearray(), False
        return text

    def _read(self, descriptor: int) -> None:
        while data := os.read(descriptor, OUTPUT_BYTES):
            with self._lock:
                self.total_bytes += len(data)
                self._kept += data
                self._skipped |= len(self._kept) > OUTPUT_BYTES
                del self._kept[:-OUTPUT_BYTES]
        os.close(descriptor)
