"""The program's earlier runs, from which any version can be compared or brought back."""

import os
from collections.abc import Iterator, Mapping, Sequence
from difflib import unified_diff
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from gputui.files.source import Source
from gputui.files.text import one_line
from gputui.profile.profile import Profile
from gputui.reports.labels import origin
from gputui.reports.units import format_time
from gputui.tui.dialogs import Dialog, titled
from gputui.tui.drawing import BAD, GOOD, MUTED
from gputui.tui.panes.pane import PastRun

MOST_RUNS, MOST_LINES = 50, 500
SIGN_STYLES = {"-": BAD, "+": GOOD, "@": MUTED}


def with_run(history: tuple[PastRun, ...], profile: Profile, sources: dict[str, Source]) -> tuple[PastRun, ...]:
    longest = {launch.signature: launch for launch in sorted(profile.launches, key=lambda launch: launch.ns)}
    number, ns = history[-1].number + 1 if history else 1, sum(launch.ns for launch in profile.launches)
    return (*history, PastRun(number, origin(profile), ns, tuple(longest.values()), sources))[-MOST_RUNS:]


class HistoryDialog(Dialog[PastRun]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown", "page(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
    ]
    AUTO_FOCUS = "OptionList"
    DEFAULT_CSS = """
    HistoryDialog {
        .box { width: 100; height: 90%; }
        OptionList { max-height: 6; text-wrap: nowrap; text-overflow: ellipsis; }
        VerticalScroll { height: 1fr; margin-top: 1; scrollbar-size: 1 1; }
    }
    """

    def __init__(self, history: Sequence[PastRun], now: Mapping[str, Source]) -> None:
        super().__init__()
        self._runs, self._now = list(reversed(history)), now

    def compose(self) -> ComposeResult:
        with titled(Vertical(), "History", "↑↓ compare · page keys scroll · enter brings it back · esc closes"):
            rows = (f"Run {run.number:<3} kernels {format_time(run.kernels_ns):>9}  {run.origin}" for run in self._runs)
            yield OptionList(*(Content(one_line(row)) for row in rows), compact=True)
            yield VerticalScroll(Static())

    def on_option_list_option_highlighted(self, highlighted: OptionList.OptionHighlighted) -> None:
        lines = list(_differences(self._runs[highlighted.option_index], self._now))[:MOST_LINES]
        self.query_one("VerticalScroll > Static", Static).update(
            Content("\n").join(lines) if lines else "That is the text in the editor."
        )

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self.answer(self._runs[selected.option_index])

    def action_page(self, pages: int) -> None:
        sheet = self.query_one(VerticalScroll)
        sheet.scroll_relative(y=pages * sheet.size.height, animate=False)


def _differences(run: PastRun, now: Mapping[str, Source]) -> Iterator[Content]:
    for path, then in run.sources.items():
        if path in now:
            name, texts = os.path.basename(path), (then.text.split("\n"), now[path].text.split("\n"))
            for line in unified_diff(*texts, f"{name}, in run {run.number}", f"{name}, now", n=2, lineterm=""):
                yield Content.styled(one_line(line.expandtabs(4)), SIGN_STYLES.get(line[:1], ""))
