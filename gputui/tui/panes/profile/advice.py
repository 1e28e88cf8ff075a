"""One piece of advice, which leads to its line."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from gputui.files.text import one_line
from gputui.reports.advice import Advice
from gputui.reports.advice.report import gain_of
from gputui.tui.drawing import ACCENT, KERNEL, MUTED, where
from gputui.tui.panes.pane import JumpTo


class AdviceCard(Static, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "jump", "Go to line")]
    DEFAULT_CSS = """
    AdviceCard { border-left: solid $foreground 25%; padding-left: 1; margin-top: 1; }
    AdviceCard:hover { background: $foreground 4%; }
    AdviceCard:focus { border-left: thick $accent; background: $foreground 6%; }
    """

    def __init__(self, advice: Advice) -> None:
        self.advice = advice
        kernel = f"  {one_line(advice.kernel)}" if advice.kernel else ""
        link = f"  → {where(advice.place)}" if advice.place else ""
        lines = [Content.assemble((one_line(advice.title), "bold"), kernel, (link, ACCENT))]
        parts = (
            ("", advice.evidence, MUTED),
            ("Try: ", advice.remedy, ""),
            ("Gain: ", gain_of(advice), KERNEL),
            ("Lesson: ", f"gputui learn {advice.lesson}", MUTED),
        )
        lines += [Content.assemble((label, "bold"), (one_line(text), style)) for label, text, style in parts if text]
        super().__init__(Content("\n").join(lines))

    def action_jump(self) -> None:
        if self.advice.place:
            self.post_message(JumpTo(self.advice.place))

    def on_click(self) -> None:
        self.action_jump()
