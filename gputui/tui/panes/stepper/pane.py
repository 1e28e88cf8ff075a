"""The Stepper pane's layout and keys."""

from collections.abc import Iterator
from functools import partial
from math import prod
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.widgets import Button, Input, Label

from gputui.problem import Place
from gputui.profile.constants import warps_in
from gputui.profile.stepping import Resume, Seek, Step, Steps
from gputui.tui.drawing import Figure
from gputui.tui.panes.pane import Pane
from gputui.tui.panes.parts import Sheet
from gputui.tui.panes.stepper import drawings
from gputui.tui.panes.stepper.accesses import accesses
from gputui.tui.panes.stepper.watches import watches

BUTTONS = {"step_back": "◀ Back", "step": "Step ▶", "continue": "Continue", "next_launch": "Next launch"}
PAGE_BUTTONS = {"turn_page(-1)": "◀ Earlier elements", "turn_page(1)": "Later elements ▶"}
IDLE = "Press F10 to step through the first launch, or set a breakpoint with F9 and run."
ENDED = "This is the warp's last line. Step back, choose another warp, or continue."


class StepperPane(Pane):
    HELP = """\
One warp of a paused launch, just **before** it runs the marked line. Lanes that are ● will run it; those that are ○
took another branch or have left. `*` marks what changed since the step before, `r` and `w` the elements that the line
reads and writes, `✖` one outside its array, and `·` shared memory that nothing has written.

The order in which warps take turns is one of many that a GPU may choose.

| Key | Does |
|---|---|
| `s`, `b` | Step, step back |
| `c` | Continue to this warp's next breakpoint, or else to a later launch that has one |
| `n` | On to the next launch |
| `w`, `W` | The next or the previous warp; or type its number and press Enter |
| `k`, `K` | The same for blocks, which are numbered with x changing fastest |
| `x` | Watch an expression, such as `row * n + col`. Enter it again to remove it. |
| `,`, `.` | Earlier or later elements of shared memory |
"""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "step", "Step"),
        Binding("b", "step_back", "Back"),
        Binding("c", "continue", "Continue"),
        Binding("n", "next_launch", "Next launch", show=False),
        Binding("w", "move(0, 1)", "Warp"),
        Binding("W", "move(0, -1)", "Previous warp", show=False),
        Binding("k", "move(1, 0)", "Block"),
        Binding("K", "move(-1, 0)", "Previous block", show=False),
        Binding("x", "add_watch", "Watch"),
        Binding("comma", "turn_page(-1)", "Earlier elements", show=False),
        Binding("full_stop", "turn_page(1)", "Later elements", show=False),
    ]
    DEFAULT_CSS = """
    StepperPane {
        padding: 0 1;
        #header { dock: top; }
        Button { min-width: 0; margin-right: 1; }
        Label { margin: 0 1; }
        Input { background: $panel; }
        #block { width: 9; }
        #warp { width: 4; }
        #watch { display: none; }
        Sheet Figure { margin-top: 1; }
    }
    """

    class Asks(Message):
        def __init__(self, request: Seek | Resume) -> None:
            super().__init__()
            self.request = request

    class At(Message):
        """The warp stands before this line. None means that nothing is paused."""

        def __init__(self, place: Place | None) -> None:
            super().__init__()
            self.place = place

    def __init__(self) -> None:
        super().__init__()
        self.breakpoints: frozenset[Place] = frozenset()
        self._watches: list[str] = []
        self._steps: Steps | None = None
        self._at = self._page = 0
        self._is_waiting = self._is_continuing = False

    def compose(self) -> ComposeResult:
        with Sheet():
            yield from map(Figure, ("watches", "accesses", "warps", "variables", "shared"))
            yield HorizontalGroup(*_buttons(PAGE_BUTTONS), id="pages")
        with VerticalGroup(id="header"):  # Last, so that the focus lands where the arrows scroll.
            with HorizontalGroup(id="controls"):
                yield from _buttons(BUTTONS)
                for name in ("block", "warp"):
                    yield Label(name.capitalize())
                    yield Input(id=name, restrict="[0-9]*", max_length=19, compact=True)
            yield Figure("moment")
            yield Input(id="watch", placeholder="An expression to watch", max_length=200, compact=True)

    def on_mount(self) -> None:
        self._draw()

    def show_steps(self, steps: Steps | None) -> None:
        was_continuing, self._is_waiting, self._is_continuing = self._is_continuing, False, False
        self._steps = steps
        if steps and was_continuing and not steps.found:
            self._resume(self.breakpoints)
        else:
            missed = "This warp ended without coming to that line or step. This is its last line."
            self._go(steps.at if steps else 0, missed if steps and not steps.found else "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._steps is not None or action not in (*BUTTONS, "move", "turn_page", "add_watch")

    def action_step(self) -> None:
        if not (steps := self._paused):
            return
        if self._at + 1 < steps.first + len(steps.steps):
            self._go(self._at + 1)
        elif steps.is_last:
            self._draw(ENDED)
        else:
            self._ask(Seek(steps.block_number, steps.warp, self._at + 1))

    def action_step_back(self) -> None:
        if not (steps := self._paused):
            return
        if self._at <= 0:
            self._draw("This is the warp's first line.")
        elif max(0, self._at - 2) >= steps.first:  # To mark what changed takes the step before it too.
            self._go(self._at - 1)
        else:
            self._ask(Seek(steps.block_number, steps.warp, self._at - 1))

    def action_continue(self) -> None:
        if not (steps := self._paused):
            return
        stops = (at for at, step in enumerate(steps.steps, steps.first) if step.place.absolute() in self.breakpoints)
        if (stop := next((at for at in stops if at > self._at), None)) is not None:
            self._go(stop)
        elif steps.is_last or not self.breakpoints:
            self._resume(self.breakpoints)
        else:
            self._is_continuing = True
            self._ask(Seek(steps.block_number, steps.warp, steps.first + len(steps.steps), self.breakpoints))

    def action_next_launch(self) -> None:
        if self._paused:
            self._resume(None)

    def action_move(self, blocks: int, warps: int) -> None:
        if steps := self._paused:
            self._follow((steps.block_number + blocks) % prod(steps.grid), (steps.warp + warps) % _warps(steps))

    def action_turn_page(self, pages: int) -> None:
        if step := self._step(self._at):
            self._page = max(0, min(self._page + pages, _last_page(step)))
            self._draw()

    def action_add_watch(self) -> None:
        (field := self.query_one("#watch", Input)).display = True
        field.focus()

    @on(Input.Submitted, "#watch")
    def _toggle_watch(self, event: Input.Submitted) -> None:
        event.stop()
        if (text := event.value.strip()) in self._watches:
            self._watches.remove(text)
        elif text:
            self._watches.append(text)
        event.input.value, event.input.display = "", False
        self.query_one(Sheet).focus()
        self._draw()

    @on(Button.Pressed)
    async def _pressed(self, event: Button.Pressed) -> None:
        event.stop()
        await self.run_action(event.button.name or "")

    @on(Input.Submitted, "#block, #warp")
    def _typed(self, event: Input.Submitted) -> None:
        event.stop()
        if not (steps := self._paused):
            return
        block, warp = (int(self.query_one(name, Input).value or 0) for name in ("#block", "#warp"))
        if block < prod(steps.grid) and warp < _warps(steps):
            self.query_one(Sheet).focus()
            self._follow(block, warp)
        else:
            self._draw(f"This launch has blocks 0 to {prod(steps.grid) - 1} and warps 0 to {_warps(steps) - 1}.")

    @property
    def _paused(self) -> Steps | None:
        return None if self._is_waiting else self._steps

    def _step(self, number: int) -> Step | None:
        steps = self._steps
        return steps.steps[number - steps.first] if steps and 0 <= number - steps.first < len(steps.steps) else None

    def _follow(self, block: int, warp: int) -> None:
        """Opens on the same line, so that two warps can be compared."""
        step = self._step(self._at)
        self._ask(Seek(block, warp, 0, frozenset({step.place.absolute()} if step else ())))

    def _ask(self, request: Seek) -> None:
        self._is_waiting = True
        self.post_message(self.Asks(request))
        self._draw("Replaying the launch…")

    def _resume(self, lines: frozenset[Place] | None) -> None:
        self._steps = None
        self._go(0, "Running on…")
        self.post_message(self.Asks(Resume(lines)))

    def _go(self, number: int, remark: str = "") -> None:
        self._at = number
        step = self._step(number)
        if step and (page := drawings.page_of_interest(step, self._step(number - 1))) is not None:
            self._page = page
        self.post_message(self.At(step.place if step else None))
        self.refresh_bindings()
        self._draw(remark)

    def _draw(self, remark: str = "") -> None:
        steps, step, before = self._steps, self._step(self._at), self._step(self._at - 1)
        self.query_one("#controls").display = steps is not None
        self.query_one("#pages").display = step is not None and _last_page(step) > 0
        moment = self.query_one("#moment", Figure)
        if steps and not self._is_waiting:
            self.query_one("#block", Input).value = str(steps.block_number)
            self.query_one("#warp", Input).value = str(steps.warp)
        if not (steps and step):
            for figure in self.query(Figure):
                figure.show(lambda width: ())
            moment.show(lambda width: [Content("This warp runs no line of the kernel." if steps else remark or IDLE)])
            return
        moment.show(partial(drawings.moment, steps, self._at, drawings.changed_names(step, before), remark))
        for name, wanted, picture in (
            ("#watches", self._watches, partial(watches, self._watches, steps, step)),
            ("#accesses", step.accesses, partial(accesses, step)),
        ):
            (figure := self.query_one(name, Figure)).display = bool(wanted)
            figure.show(picture)
        self.query_one("#variables", Figure).show(partial(drawings.variables, step, before))
        self.query_one("#warps", Figure).show(partial(drawings.warps, step, steps.warp))
        self.query_one("#shared", Figure).show(partial(drawings.shared, step, before, self._page))


def _buttons(labels: dict[str, str]) -> Iterator[Button]:
    return (Button(label, name=action, compact=True) for action, label in labels.items())


def _warps(steps: Steps) -> int:
    return warps_in(prod(steps.block))


def _last_page(step: Step) -> int:
    return max(
        (max(0, drawings.length(array) - 1) // drawings.page_size(array) for array in step.shared.values()), default=0
    )
