"""The editor as the rest of the app sees it."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar, Self, TypeVar

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import Static

from gputui.files.atomic import check_writable
from gputui.files.source import Source, read_source
from gputui.files.text import one_line
from gputui.problem import Problem, Refusal
from gputui.tui.editor.area import CodeArea, split_lines
from gputui.tui.editor.dialogs import FilePicker, SamplePicker
from gputui.tui.editor.file_sync import TICK_SECONDS, FileEvent, FileSync
from gputui.tui.editor.gutter import SIGNS, RowMarks
from gputui.tui.editor.lines import is_in
from gputui.tui.editor.samples import open_sample, purpose, samples
from gputui.tui.editor.search import SearchBar
from gputui.worker.languages import lexer_for
from gputui.worker.program import language_of, open_to_edit

T = TypeVar("T")


class EditorPane(Vertical):
    HELP: ClassVar[str] = """\
# Editor

| Key | Does |
|---|---|
| ctrl+s · F2, alt+s | Save · save as |
| ctrl+o · ctrl+n | Open a file · a sample |
| ctrl+w | The program's next file |
| ctrl+f · F3 · ctrl+g | Find · find the next · go to a line |
| tab · shift+tab · ctrl+/ | Indent · unindent · comment the selection |
| ctrl+z · ctrl+y | Undo · redo |
| F9, ctrl+b, a click in the gutter | Set or clear a breakpoint |

In the gutter, `42% ▄` is the line's share of the modelled cost, `✖` an error, `▲` a warning, `●` a breakpoint and
`▶` the stepper's line. Put the cursor on a marked line to read its problem.
"""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save"),
        Binding("f2,alt+s", "save_as", "Save as", show=False),
        Binding("ctrl+o", "open", "Open", show=False),
        Binding("ctrl+n", "samples", "Samples", show=False),
        Binding("ctrl+f", "find", "Find", show=False),
        Binding("f3", "find_next", "Find next", show=False),
        Binding("ctrl+g", "go_to_line", "Go to line", show=False),
        Binding("escape", "close_search", "Close"),
    ]
    DEFAULT_CSS = """
    EditorPane {
        border: round $foreground 30%;
        border-title-color: $foreground;
        border-subtitle-color: $text-muted;
        background: $background;

        &:focus-within { border: round $primary; border-title-style: bold; }
        & > #line-problem { display: none; max-height: 3; padding: 0 1; background: $panel; }
    }
    """

    @dataclass
    class CursorMoved(Message):
        line: int

    class Saved(Message):
        """The buffer was written to its file."""

    class Reloaded(Message):
        """Another editor changed the file, and the buffer now holds that."""

    class Opened(Message):
        """The buffer holds another program."""

    @dataclass
    class Wanted(Message):
        """The user chose a file to be opened beside this one."""

        path: str

    def __init__(self, source: Source, program: "EditorPane | None" = None) -> None:
        """`program` is the main file's editor, if this is for another of its files."""
        super().__init__()
        self._program = program or self
        self.tabs: Callable[[], Content] = lambda: Content(self.title)
        self.opens_beside: Callable[[str], bool] = lambda path: False
        """Whether a file that the user opens gets a tab, instead of becoming the program."""
        self.area = CodeArea(source.text, lexer_for(source.path))
        self._sync = FileSync(self.area, source, self._pass_on)
        self._search, self._problem = SearchBar(self.area), Static(id="line-problem")
        self._line = 1
        self._described: tuple[str, str, Problem | None] | None = None
        self._explains_problems = True

    @property
    def source(self) -> Source:
        """The buffer, as it would be run or saved now."""
        return self._sync.source

    @property
    def path(self) -> str:
        return self._sync.path

    @property
    def title(self) -> str:
        return one_line(os.path.basename(self.path)) + (" •" if self.modified else "")

    @property
    def modified(self) -> bool:
        return self._sync.modified

    @property
    def asking(self) -> bool:
        """A question about the file is waiting for its answer."""
        return self._sync.asking

    @property
    def breakpoints(self) -> frozenset[int]:
        return frozenset(row + 1 for row in self.area.marks.breakpoints)

    def open(self, source: Source) -> None:
        """Replaces the buffer without asking; see `once_saved`."""
        self._sync.open(source)

    def save(self) -> bool:
        return self._sync.save()

    def once_saved(self, proceed: Callable[[], object]) -> None:
        """Goes on when the buffer has been saved or given up."""
        self._sync.once_saved(proceed)

    def go_to(self, line: int) -> None:
        self.area.go_to(line)

    def show_costs(self, shares: dict[int, float], ran: Source | None = None) -> None:
        """Shares run from 0 to 1. `ran` is the text that the lines refer to, if the buffer may have moved on."""
        self.area.marks.costs = self._placed(shares, ran)
        self._redraw()

    def show_problems(self, problems: Iterable[Problem], ran: Source | None = None) -> None:
        ran = ran or self.source
        gravest_last = sorted(problems, key=lambda problem: list(SIGNS).index(problem.severity))[::-1]
        by_line = {at.line: p for p in gravest_last for at in p.places if is_in(at, ran)}
        if by_line or self.area.marks.problems.by_row:  # Every run starts and ends here, and most have none.
            self.area.marks.problems = self._placed(by_line, ran)
            self._redraw()

    def explain_problems(self, wanted: bool) -> None:
        """Under the text, for the cursor's line. That is needless while their list is in view."""
        self._explains_problems = wanted
        self.describe()

    def show_step(self, line: int | None, ran: Source | None = None) -> None:
        self.area.marks.step = self._placed({line: True} if line else {}, ran)
        for row in self.area.marks.step.by_row:
            self.area.reveal(row)
        self._redraw()

    def commands(self, other_files: bool = True) -> Iterator[SystemCommand]:
        yield SystemCommand("Find", "Search the buffer (ctrl+f)", self.action_find)
        yield SystemCommand("Go to line", "Move the cursor (ctrl+g)", self.action_go_to_line)
        yield SystemCommand("Comment", "Comment or uncomment the selected lines (ctrl+/)", self.area.action_comment)
        yield SystemCommand("Breakpoint", "Set or clear one on the cursor's line (F9)", self.area.action_breakpoint)
        if other_files:
            yield SystemCommand("Save", "Write the buffer to its file (ctrl+s)", self.save)
            yield SystemCommand("Save as", "Write the buffer to another file (F2)", self.action_save_as)
            yield SystemCommand("Open a file", "Edit another program (ctrl+o)", self.action_open)
            yield SystemCommand("Samples", "Choose a sample program (ctrl+n)", self.action_samples)
            for name, path in samples().items():
                yield SystemCommand(f"Open sample {name}", purpose(path), partial(self._open_sample, name))
        for draft in self._sync.abandoned():
            name = one_line(os.path.basename(draft.path)).replace("[", "(")  # The palette reads markup.
            yield SystemCommand(f"Recover {name}", "Bring back its unsaved changes", partial(self._recover, draft))

    def focus(self, scroll_visible: bool = True) -> Self:
        self.area.focus(scroll_visible)
        return self

    def compose(self) -> ComposeResult:
        yield from (self.area, self._problem, self._search)

    def on_mount(self) -> None:
        self.describe()
        self.call_after_refresh(self._start_syncing)

    def on_unmount(self) -> None:
        self._sync.close()

    def on_text_area_changed(self) -> None:
        self._sync.note_edit()
        self.describe()

    def on_text_area_selection_changed(self) -> None:
        if (line := self.area.cursor_location[0] + 1) != self._line:
            self._line = line
            self.describe()
            self.post_message(self.CursorMoved(line))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "close_search" or self._search.display

    def action_save(self) -> None:
        self.save()

    def action_save_as(self) -> None:
        picker = FilePicker("Save as", self.path, partial(_fit_to_save, is_program=self._program is self))
        self.app.push_screen(picker, lambda path: self._sync.save_as(path) if path else None)

    def action_open(self) -> None:
        def accept(path: str) -> Source:
            return (read_source if self._program.opens_beside(path) else open_to_edit)(path)

        self.app.push_screen(FilePicker("Open", "", accept), lambda source: self._switch_to(source) if source else None)

    def action_samples(self) -> None:
        self.app.push_screen(SamplePicker(), lambda name: self._open_sample(name) if name else None)

    def action_find(self) -> None:
        self._search.ask_text()

    def action_find_next(self) -> None:
        self._search.find(1)

    def action_go_to_line(self) -> None:
        self._search.ask_line()

    def action_close_search(self) -> None:
        self._search.close()

    def _start_syncing(self) -> None:
        self._sync.recover()
        names = sorted({one_line(os.path.basename(draft.path)) for draft in self._sync.abandoned()})
        if names and self._program is self:
            message = f"Unsaved changes to {', '.join(names)} were kept. Press ctrl+p and choose Recover."
            self.notify(message, timeout=10, markup=False)
        self.set_interval(TICK_SECONDS, self._sync.tick)

    def _open_sample(self, name: str) -> None:
        self._program.once_saved(lambda: self._program.open(open_sample(name)))

    def _switch_to(self, source: Source) -> None:
        if self._program.opens_beside(source.path):
            self.post_message(self.Wanted(source.path))
        else:  # Read again afterwards: the answer may have been to save this very file.
            self._program.once_saved(lambda: self._program.open(_latest(source)))

    def _recover(self, draft: Source) -> None:
        self._switch_to(replace(draft, text=""))

    def _placed(self, by_line: dict[int, T], ran: Source | None) -> RowMarks[T]:
        rows = split_lines(ran.text) if ran else self.area.rows
        findings = RowMarks.of(by_line, rows)
        findings.follow(rows, self.area.rows)
        return findings

    def _pass_on(self, event: FileEvent) -> None:
        self.describe()
        if message := {
            FileEvent.SAVED: self.Saved,
            FileEvent.RELOADED: self.Reloaded,
            FileEvent.OPENED: self.Opened,
        }.get(event):
            self.post_message(message())

    def _redraw(self) -> None:
        self.area.redraw()
        self.describe()

    def describe(self) -> None:
        """Updates only what differs, since each update costs a repaint."""
        title = self.tabs()
        legend = "% of modelled cost" if self.area.marks.costs.by_row else ""
        row = self.area.cursor_location[0]
        problem = self.area.marks.problems.at(row, self.area.rows[row]) if self._explains_problems else None
        if (title.markup, legend, problem) != self._described:
            self._described = title.markup, legend, problem
            self.border_title, self.border_subtitle = title, legend
            self._problem.display = problem is not None
            self._problem.update(Text(f"{SIGNS[problem.severity]} {one_line(problem.message)}") if problem else "")


def _fit_to_save(path: str, is_program: bool) -> str:
    if is_program:
        language_of(path)
    check_writable(Path(path))
    return path


def _latest(source: Source) -> Source:
    try:
        return open_to_edit(source.path)
    except Refusal:
        return source
