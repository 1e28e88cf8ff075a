"""An editor, the panes and a runner, wired together. It asks nothing of the app, so any screen can hold one."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal, cast

from msgspec.structs import replace
from textual import on
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content
from textual.events import DescendantFocus, Resize

from gputui.device.spec import Device
from gputui.files.source import Source
from gputui.hardware.setup import has_driver
from gputui.problem import Problem
from gputui.profile.stepping import Resume, Steps
from gputui.profile.value import Profile
from gputui.reports.diagnostic import location
from gputui.tui.deck import OUTPUT, Deck
from gputui.tui.dialogs import REAL_GPU, ArgumentsDialog, DevicePicker, RealGpu
from gputui.tui.editor import EditorPane
from gputui.tui.keys import BENCH_ACTIONS, TAB_LETTERS, bindings
from gputui.tui.lines import carried, is_in, shares_by_line
from gputui.tui.panes.pane import JumpTo, Report
from gputui.tui.runner import Runner
from gputui.tui.status import ending, progress_status
from gputui.tui.toolbar import Control, Toolbar
from gputui.worker.messages import Event, Finished, Job, Output, Progress, Settings

if TYPE_CHECKING:
    from gputui.tui.panes.stepper.pane import StepperPane
    from gputui.tui.panes.timers.pane import TimersPane

State = Literal["idle", "running", "paused"]
F5: dict[State, str] = {"idle": "run", "running": "stop", "paused": "continue"}
ONLY_WHILE: dict[str, tuple[State, ...]] = {
    **{action: (state,) for state, action in F5.items()},
    "profile": ("idle",),
    "check": ("idle",),
    "step": ("idle", "paused"),
    "step_back": ("paused",),
    "abandon": ("paused",),
}
SIDE_BY_SIDE = 130
"""With fewer columns, the panes go under the editor."""
LONGEST_ECHO = 50


class Bench(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(BENCH_ACTIONS),
        Binding("ctrl+s", "save", show=False),
        *(Binding(f"alt+{key}", f"reveal({tab!r})", show=False, priority=True) for tab, key in TAB_LETTERS.items()),
    ]
    OFFERS_REAL_GPU: ClassVar[bool] = True

    def __init__(self, source: Source, settings: Settings, arguments: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.settings, self.arguments = settings, arguments
        self.on_gpu = False
        """The user chose the real GPU. Checking and stepping still use `settings.device`."""
        self.state: State = "idle"
        self.home = "Profile"
        """The pane to come back to after a run."""
        self.toolbar, self.editor, self.deck = Toolbar(), EditorPane(source), Deck()
        self.runner = Runner(self.app, self._hear)
        self._first_device = settings.device
        self._ran = source
        self._heard: list[Problem] = []
        self._last_whole: Profile | None = None
        self._stepper: StepperPane | None = None
        self._afterwards: Literal["show", "forget", "rerun"] = "show"
        self._line = 1

    def compose(self) -> ComposeResult:
        yield self.toolbar
        yield Container(self.editor, self.deck, id="halves")

    def on_mount(self) -> None:
        self._enter("idle", "")
        self.editor.focus()

    def on_unmount(self) -> None:
        self.runner.kill()

    def on_resize(self, resize: Resize) -> None:
        self.set_class(stacked := resize.size.width < SIDE_BY_SIDE, "stacked")
        self.call_after_refresh(self.deck.set_compact, stacked)

    def on_descendant_focus(self, focus: DescendantFocus) -> None:
        """Kept in classes, because `:focus-within` lapses whenever the terminal's window loses the focus."""
        self.set_class(self.deck.has_focus_within, "in-deck")
        self.set_class(self.deck.output.has_focus_within, "in-output")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ONLY_WHILE or self.state in ONLY_WHILE[action]

    def commands(self) -> Iterator[SystemCommand]:
        for action in BENCH_ACTIONS:
            if self.check_action(action.name, ()):
                purpose = f"{action.purpose} ({action.spelt_keys})"
                yield SystemCommand(action.title, purpose, partial(self.run_action, action.name))
        for tab, key in TAB_LETTERS.items():
            yield SystemCommand(f"Show {tab}", f"Go to that pane (alt+{key})", partial(self.action_reveal, tab))
        yield from self.editor.commands()

    def help(self) -> tuple[str, str]:
        """The name of what is in focus, and its Markdown."""
        pane = self.deck.output if self.has_class("in-output") else self.deck.pane
        return (pane.LABEL, pane.HELP) if pane and self.has_class("in-deck") else ("Editor", self.editor.HELP)

    # Starting and stopping

    def action_run(self) -> None:
        if self.editor.breakpoints:
            self.action_step()
        else:
            self.action_profile()

    def action_profile(self) -> None:
        self._start(self.settings, "Running…")

    def action_save(self) -> None:
        self.editor.save()

    def action_check(self) -> None:
        self._start(replace(self.settings, check=True, debug_build=True), "Checking…")

    def action_stop(self) -> None:
        self.runner.stop()
        self._enter("running", "Stopping…")

    action_abandon = action_stop

    @on(EditorPane.Reloaded)
    def rerun(self) -> None:
        if self.state == "idle":
            self.action_profile()
        elif self._afterwards != "rerun":
            self._afterwards = "rerun"
            self.action_stop()

    def action_choose_device(self) -> None:
        def chosen(device: Device | RealGpu | None) -> None:
            if device:
                self.on_gpu = isinstance(device, str)
                if not isinstance(device, str):
                    self.settings = replace(self.settings, device=device)
                self.rerun()

        current: Device | RealGpu = "real" if self.on_gpu else self.settings.device
        offer_real = self.OFFERS_REAL_GPU and has_driver()
        self.app.push_screen(DevicePicker(current, self._first_device, offer_real), chosen)

    def action_edit_arguments(self) -> None:
        def given(arguments: tuple[str, ...] | None) -> None:
            if arguments is not None:
                self.arguments = arguments
                self.rerun()

        self.app.push_screen(ArgumentsDialog(self.arguments), given)

    def on_timers_pane_sync_chosen(self, chosen: "TimersPane.SyncChosen") -> None:
        self.settings = replace(self.settings, sync=chosen.sync)
        self.rerun()

    @on(Control.Pressed)
    async def _obey_toolbar(self, pressed: Control.Pressed) -> None:
        await self.run_action(pressed.action)

    @on(EditorPane.Opened)
    def _forget_runs(self) -> None:
        if self.state != "idle":
            self._afterwards = "forget"
            self.runner.stop()
        self._ran, self._last_whole = self.editor.source, None
        self._clear()
        self.deck.show(None)
        self._enter("idle" if self.state == "idle" else "running", "")
        self.warm_up()

    def _start(self, settings: Settings, status: str) -> None:
        on_gpu = self.on_gpu and not settings.unoptimised
        if self.on_gpu and not on_gpu:
            self.notify(f"Checking and stepping run on the modelled {settings.device.name}.", markup=False)
        self._ran, self._afterwards = self.editor.source, "show"
        self.runner.start(Job(self._ran, settings, self.arguments, on_gpu=on_gpu))
        self._clear()
        self._enter("running", status)

    def _clear(self) -> None:
        self._heard = []
        self.deck.output.clear()
        self.deck.frame.border_subtitle = ""
        self._show_problems([])

    def _enter(self, state: State, status: str) -> None:
        if state != self.state:
            self.state = state
            self.refresh_bindings()
        self.toolbar.show(status, F5[state])
        measured = self.on_gpu and (state == "idle" or self.runner.on_gpu)
        self.toolbar.show_setup(REAL_GPU if measured else self.settings.device.name, self.arguments, measured)

    def warm_up(self) -> None:
        """For whoever holds the bench to call after the first frame, which a loading worker would delay."""
        if not self.runner.running:  # It would take a core from the run, which warms one up when it ends.
            self.runner.warm_up(self.editor.source.path)

    # Stepping

    def action_step(self) -> None:
        if self._stepper and self.state == "paused":
            self._stepper.action_step()
        else:
            stepping = Resume(self.editor.breakpoints or None)
            self._start(replace(self.settings, stepping=stepping), "Running to the first step…")

    def action_step_back(self) -> None:
        if self._stepper:
            self._stepper.action_step_back()

    def action_continue(self) -> None:
        if self._stepper:
            self._stepper.breakpoints = self._breakpoints()
            self._stepper.action_continue()

    def on_stepper_pane_asks(self, asks: "StepperPane.Asks") -> None:
        if self.state == "paused":
            self.runner.send(asks.request)
            if isinstance(asks.request, Resume):
                self._enter("running", "Running…")

    def on_stepper_pane_at(self, at: "StepperPane.At") -> None:
        here = at.place and is_in(at.place, self._ran) and self.state == "paused"
        self.editor.show_step(self._in_buffer(at.place.line, self._ran) if at.place and here else None)

    async def _pause(self, steps: Steps) -> None:
        if self.state != "paused":
            await self.deck.reveal("Stepper", focus=self.has_class("stacked"))
            self._stepper = cast("StepperPane", self.deck.pane)
        if self._stepper:
            self._enter("paused", f"Paused in {steps.kernel}")
            self._stepper.breakpoints = self._breakpoints()
            self._stepper.show_steps(steps)

    def _breakpoints(self) -> frozenset[int]:
        return frozenset(carried(line, self.editor.source.text, self._ran.text) for line in self.editor.breakpoints)

    # What a run tells

    async def _hear(self, event: Event, job: Job) -> None:
        if not self.deck.output.is_running:  # The app is closing.
            return
        match event:
            case Finished():
                await self._finish(event, job)
            case _ if self._afterwards != "show":
                pass
            case Output(text):
                self.deck.output.write(text)
                echo = f"Output: {self.deck.output.last_line.expandtabs()[:LONGEST_ECHO]}"
                self.deck.frame.border_subtitle = Content(echo) if OUTPUT in self.deck.tabs else ""
            case Problem():
                self._heard.append(event)
                self._show_problems(self._heard)
            case Progress() if self.state == "running":
                self._enter("running", progress_status(event))
            case Steps():
                await self._pause(event)

    async def _finish(self, finished: Finished, job: Job) -> None:
        if self._stepper:
            self._stepper.show_steps(None)
            self.editor.show_step(None)
        if self._afterwards != "show":
            self._enter("idle", "")
            (self.rerun if self._afterwards == "rerun" else self.warm_up)()
            return
        profile, settings = finished.profile, job.settings
        problems = list(profile.findings) if profile else self._heard
        has_activity = bool(profile and (profile.launches or profile.copies))
        profiled = not settings.check and settings.stepping is None  # A debug build's times would mislead.
        self._enter("idle", ending(finished, settings, problems))
        self._show_problems(problems, checked=settings.check and not finished.status)
        if profile and profiled and (has_activity or not finished.status):
            self.show_report(Report(profile, job.source, self._last_whole))
            if not finished.status:
                self._last_whole = profile
        if settings.check or any(problem.severity == "error" for problem in problems):
            await self.deck.reveal("Problems", focus=settings.check and self.has_class("stacked"))
        elif not has_activity:
            await self.deck.reveal(OUTPUT)
        elif profiled and self.deck.current in ("Problems", "Stepper"):
            await self.deck.reveal(self.home)
        self.call_after_refresh(self.warm_up)

    def show_report(self, report: Report) -> None:
        self.editor.show_costs(shares_by_line(report.profile, report.source), report.source)
        self.deck.show(report)
        self._follow_cursor()

    def _show_problems(self, problems: list[Problem], checked: bool = False) -> None:
        self.deck.problems.show_problems(problems, self._ran, checked)
        self.deck.draw_tabs()
        self.editor.show_problems(problems, self._ran)

    # Moving about

    async def action_reveal(self, tab: str) -> None:
        await self.deck.reveal(tab, focus=True)

    async def action_next_pane(self) -> None:
        tabs = self.deck.tabs
        tab = tabs[(tabs.index(self.deck.current) + 1) % len(tabs)]
        await self.deck.reveal(tab, focus=self.has_class("stacked") or self.has_class("full"))

    def action_switch_focus(self) -> None:
        if not self.has_class("in-deck"):
            self.deck.focus_on(self.deck.current)
        elif self.has_class("stacked") or self.has_class("in-output"):
            self.editor.focus()
        else:
            self.deck.focus_on(OUTPUT)

    def action_full_screen(self) -> None:
        self.toggle_class("full")

    @on(Deck.Left)
    def _back_to_editor(self) -> None:
        self.remove_class("full")
        self.editor.focus()

    @on(JumpTo)
    def _jump(self, jump: JumpTo) -> None:
        is_report = self.deck.current not in ("Problems", "Stepper")
        source = self.deck.report.source if self.deck.report and is_report else self._ran
        if is_in(jump.place, source):
            self.remove_class("full")
            self.editor.go_to(self._in_buffer(jump.place.line, source))
        else:
            self.notify(f"That is in another file: {location(jump.place)}", markup=False)

    @on(EditorPane.CursorMoved)
    def _note_cursor(self, moved: EditorPane.CursorMoved) -> None:
        self._line = moved.line
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        if report := self.deck.report:
            self.deck.follow_cursor(carried(self._line, self.editor.source.text, report.source.text))

    def _in_buffer(self, line: int, ran: Source) -> int:
        return carried(line, ran.text, self.editor.source.text)
