"""Looks after the buffer's file: saving, changes made by other editors, and recovery."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto

from msgspec.structs import replace

from gputui.files.source import Source, read_source, write_source
from gputui.problem import Refusal
from gputui.tui.dialogs import Question
from gputui.tui.editor.area import CodeArea
from gputui.tui.editor.drafts import Drafts, digest
from gputui.tui.notices import complain, say
from gputui.worker.languages import lexer_for

TICK_SECONDS = 0.25
TYPING_SECONDS = 1.0
"""No question pops up this soon after an edit, when a letter meant for the text might answer it."""

Stamp = tuple[int, int, int] | None


class FileEvent(Enum):
    SAVED = auto()
    RELOADED = auto()
    OPENED = auto()
    MODIFIED = auto()


class FileSync:
    _base: Source
    """What the file holds, as far as we know."""
    _seen: Stamp
    """The last state of the file that was dealt with."""
    _last: Stamp
    _diverged: bool
    """The buffer was recovered from edits to an older file."""
    _discarded: str | None

    def __init__(self, area: CodeArea, source: Source, tell: Callable[[FileEvent], None]) -> None:
        self._area, self._tell = area, tell
        self._drafts = Drafts()
        self._writer = ThreadPoolExecutor(1)  # Keeps drafts in order, and a slow disk from holding up typing.
        self._drafted: str | None = None
        self._edited_at, self._warned = 0.0, False
        self._question: Question | None = None
        self._adopt(source)

    @property
    def source(self) -> Source:
        return replace(self._base, text=self._area.code)

    @property
    def path(self) -> str:
        return self._base.path

    @property
    def modified(self) -> bool:
        return self._vanished or self._area.code != self._base.text

    @property
    def asking(self) -> bool:
        return self._question is not None

    def abandoned(self) -> list[Source]:
        return self._drafts.abandoned()

    def note_edit(self) -> None:
        self._edited_at = time.monotonic()

    def open(self, source: Source) -> None:
        self._area.load(source.text, lexer_for(source.path))
        self._adopt(source)
        self._keep_draft()
        self._tell(FileEvent.OPENED)
        self.recover()

    def recover(self) -> None:
        if not (draft := self._writer.submit(self._drafts.claim, self.path).result()):
            return
        self._drafted = ""  # The draft is now ours to rewrite or remove.
        if draft.source.text != self._base.text:
            self._area.rewrite(draft.source.text)
            self._diverged = draft.base != digest(self._base.text) and self._seen is not None
            since = " The file has changed since they were made." if self._diverged else ""
            say(self._area, f"Your unsaved changes are back.{since} ctrl+z undoes them.", title="Recovered", seconds=10)
        self._keep_draft()

    def tick(self) -> None:
        self._keep_draft()
        stamp, last = _stamp(self.path), self._last
        self._last = stamp
        if stamp == last != self._seen:  # Two equal looks mean that the other editor has finished writing.
            self._notice(stamp)

    def close(self) -> None:
        self._keep_draft()
        self._writer.shutdown()

    def save(self, then: Callable[[], object] = lambda: None) -> bool:
        """Says whether it is saved now. `then` follows a save, even one that had to ask first."""
        disk = _on_disk(self.path)
        theirs = disk and disk.text != self._area.code and (self._diverged or disk.text != self._base.text)
        if not theirs:
            return self._write(self.source, then)
        question = f"{self.path} has changed on disk. Overwrite it with your text?"
        self._ask(question, {"Overwrite": lambda: self._write(self.source, then), "Load the file": self._load})
        return False

    def save_as(self, path: str) -> None:
        source = replace(self.source, path=path)
        if os.path.realpath(path) == os.path.realpath(self.path):
            self.save()
        elif os.path.lexists(path):
            self._ask(f"{path} already exists. Replace it?", {"Replace": lambda: self._write(source)})
        else:
            self._write(source)

    def once_saved(self, proceed: Callable[[], object]) -> None:
        def discard() -> None:
            self._discarded = self._area.code
            self._keep_draft()
            proceed()

        if self.modified:
            self._ask(f"Save your changes to {self.path}?", {"Save": lambda: self.save(proceed), "Discard": discard})
        else:
            proceed()

    def _adopt(self, source: Source) -> None:
        """From now on, edits are measured against this."""
        self._base = source
        self._seen = self._last = _stamp(source.path)
        self._vanished = self._diverged = False
        self._discarded = None

    def _write(self, source: Source, then: Callable[[], object] = lambda: None) -> bool:
        try:
            write_source(source)
        except Refusal as refusal:
            complain(self._area, refusal.problem, "Not saved")
            return False
        lexer, before = lexer_for(source.path), lexer_for(self.path)
        self._adopt(source)
        self._keep_draft()
        if lexer != before:
            self._area.use_lexer(lexer)
            self._area.redraw()
            self._tell(FileEvent.OPENED)
        self._tell(FileEvent.SAVED)
        then()
        return True

    def _notice(self, stamp: Stamp) -> None:
        disk = _on_disk(self.path)
        if disk is None:
            self._seen, self._vanished = stamp, True
            say(self._area, f"{self.path} is gone, or cannot be read. ctrl+s writes it again.", seconds=10)
        elif disk.text in (self._base.text, self._area.code):
            self._seen, self._vanished, self._base = stamp, False, disk
        elif self._area.code == self._base.text:
            self._load()
        elif self._area.screen.is_active and time.monotonic() - self._edited_at > TYPING_SECONDS:
            self._seen = stamp
            question = f"{self.path} has changed on disk, and you have unsaved changes here."
            self._ask(question, {"Keep mine": lambda: self._overrule(disk), "Load the file": self._load})
        self._tell(FileEvent.MODIFIED)

    def _overrule(self, disk: Source) -> None:
        self._base, self._vanished, self._diverged = disk, False, False

    def _load(self) -> None:
        stamp = _stamp(self.path)  # Taken first, so that a write during the read is noticed.
        if disk := _on_disk(self.path):
            self._adopt(disk)
            self._seen = stamp
            self._area.rewrite(disk.text)
            say(self._area, f"Reloaded {self.path}. ctrl+z undoes that.")
            self._tell(FileEvent.RELOADED)

    def _keep_draft(self) -> None:
        code = self._area.code
        wanted = code if self.modified and code != self._discarded else None
        if wanted != self._drafted:
            self._drafted = wanted
            if wanted is None:
                self._writer.submit(self._drafts.drop)
            else:
                self._writer.submit(self._write_draft, self.source, "" if self._diverged else self._base.text)

    def _write_draft(self, source: Source, base: str) -> None:
        if (cause := self._drafts.keep(source, base)) and not self._warned:
            self._warned = True
            say(self._area, f"{cause} Save often, or set GPUTUI_STATE.", title="No recovery after a crash", seconds=15)

    def _ask(self, question: str, answers: dict[str, Callable[[], object]]) -> None:
        def answered(answer: str | None) -> None:
            self._question = None
            if answer:
                answers[answer]()

        if not self.asking:
            self._question = Question(question, *answers)
            self._area.app.push_screen(self._question, answered)


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _on_disk(path: str) -> Source | None:
    try:
        return read_source(path) if os.path.isfile(path) else None
    except Refusal:
        return None
