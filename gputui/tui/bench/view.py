"""Starts, steps and stops the program in the editor. It asks nothing of the app, so any screen can hold one."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, cast

from msgspec.structs import replace
from textual import on
from textual.app import SystemCommand
from textual.binding import BindingType
from textual.containers import Vertical
from textual.message import Message

from gputui.device.spec import Device
from gputui.files.source import Source
from gputui.files.text import one_line
from gputui.problem import Problem
from gputui.profile.profile import Profile
from gputui.profile.stepping import Resume, Steps
from gputui.reports.diagnostic import location
from gputui.tui.bench.dialogs import ArgumentsDialog, DevicePicker, RealGpu
from gputui.tui.bench.results import OF_THE_LATEST_RUN, RunResults
from gputui.tui.bench.runner import Runner
from gputui.tui.bench.split import Sidebar, SplitView
from gputui.tui.bench.status import ending, progress_status
from gputui.tui.bench.toolbar import Control
from gputui.tui.editor import EditorPane
from gputui.tui.keys import RUN_ACTIONS, SETUP_ACTIONS, Tab, bindings, commands
from gputui.tui.panes.pane import JumpTo, Report
from gputui.worker.messages import Event, Finished, Job, Output, Progress, Settings

if TYPE_CHECKING:
    from gputui.course.checking.verdict import Verdict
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


class Mode(NamedTuple):
    """What a lesson changes."""

    sidebar: Sidebar | None = None
    greeting: str = ""
    """The status until a program has run."""
    offers_real_gpu: bool = True
    opens_at_costliest_line: bool = False
    """The panes look there until the cursor moves."""
    runs_on_reload: bool = True
    before_run: Callable[[Callable[[], None]], None] = lambda start: start()


class WorkbenchView(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = bindings((*RUN_ACTIONS, *SETUP_ACTIONS))

    class RunEnded(Message):
        """Its results are in the panes."""

    def __init__(self, source: Source, settings: Settings, arguments: tuple[str, ...], mode: Mode) -> None:
        self.editor = EditorPane(source)
        self.split = SplitView(self.editor, mode.sidebar)
        super().__init__(self.split)
        self.panes, self._toolbar, self._mode = self.split.panes, self.split.toolbar, mode
        self.settings, self.arguments = settings, arguments
        self.on_gpu: RealGpu | None = None
        """The user chose the real GPU. Checking and stepping still use `settings.device`."""
        self.state: State = "idle"
        self.home = Tab.PROFILE
        """The pane to come back to after a run."""
        self.results = RunResults(self.editor, self.panes)
        self.runner = Runner(self.app, self._hear)
        self._first_device = settings.device
        self._last_whole: Profile | None = None
        self._stepper: StepperPane | None = None
        self._afterwards: Literal["show", "forget", "rerun"] = "show"
        """What becomes of the run in progress when it ends."""

    def on_mount(self) -> None:
        self._enter("idle", self._mode.greeting)

    def on_unmount(self) -> None:
        self.runner.kill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ONLY_WHILE or self.state in ONLY_WHILE[action]

    def commands(self, other_files: bool = True) -> Iterator[SystemCommand]:
        yield from commands((*RUN_ACTIONS, *SETUP_ACTIONS), self)
        yield from self.split.commands()
        yield from self.editor.commands(other_files)

    def help(self) -> tuple[str, str]:
        return self.split.help() or ("Editor", self.editor.HELP)

    @on(Control.Pressed)
    async def _obey_toolbar(self, pressed: Control.Pressed) -> None:
        await self.run_action(pressed.action)

    # Starting and stopping

    def action_run(self) -> None:
        if self.editor.breakpoints:
            self.action_step()
        else:
            self.action_profile()

    def action_profile(self) -> None:
        self._start(self.settings, "Running…")

    def action_check(self) -> None:
        self._start(replace(self.settings, check=True, debug_build=True), "Checking…")

    def action_stop(self) -> None:
        self.runner.stop()
        self._enter("running", "Stopping…")

    action_abandon = action_stop

    @on(EditorPane.Reloaded)
    def _run_reloaded(self) -> None:
        if self._mode.runs_on_reload:
            self.rerun()

    def rerun(self) -> None:
        if self.state == "idle":
            self.action_profile()
        elif self._afterwards != "rerun":
            self._afterwards = "rerun"
            self.action_stop()

    def action_choose_device(self) -> None:
        def chosen(device: Device | RealGpu | None) -> None:
            if device:
                self.on_gpu = device if isinstance(device, str) else None
                if not isinstance(device, str):
                    self.settings = replace(self.settings, device=device)
                self.rerun()

        current: Device | RealGpu = self.on_gpu or self.settings.device
        self.app.push_screen(DevicePicker(current, self._first_device, self._mode.offers_real_gpu), chosen)

    def action_edit_arguments(self) -> None:
        def given(arguments: tuple[str, ...] | None) -> None:
            if arguments is not None:
                self.arguments = arguments
                self.rerun()

        self.app.push_screen(ArgumentsDialog(self.arguments), given)

    def on_timers_pane_sync_chosen(self, chosen: "TimersPane.SyncChosen") -> None:
        self.settings = replace(self.settings, sync=chosen.sync)
        self.rerun()

    @on(EditorPane.Saved)
    def _confirm_save(self) -> None:
        """In the top line, since a notice would cover a small terminal's panes at every save."""
        if self.state == "idle":
            self._enter("idle", f"Saved {one_line(os.path.basename(self.editor.source.path))}")

    @on(EditorPane.Opened)
    def _forget_runs(self) -> None:
        if self.state != "idle":
            self._afterwards = "forget"
            self.runner.stop()
        self._last_whole = None
        self.results.begin(self.editor.source)
        self.panes.show(None)
        self._enter("idle" if self.state == "idle" else "running", self._mode.greeting)
        self.warm_up()

    def _start(self, settings: Settings, status: str) -> None:
        self._mode.before_run(partial(self._start_now, settings, status))

    def _start_now(self, settings: Settings, status: str) -> None:
        on_gpu = bool(self.on_gpu) and not settings.check and settings.stepping is None
        if self.on_gpu and not on_gpu:
            self.notify(f"Checking and stepping run on the modelled {settings.device.name}.", markup=False)
        source, self._afterwards = self.editor.source, "show"
        self.runner.start(
            Job(source, settings, self.arguments, on_gpu=on_gpu, time_alone=self.on_gpu == "real, timed alone")
        )
        self.results.begin(source)
        self._enter("running", status)

    def _enter(self, state: State, status: str) -> None:
        if state != self.state:
            self.state = state
            self.refresh_bindings()
        self._toolbar.show(status, F5[state])
        measured = self.on_gpu and (state == "idle" or self.runner.on_gpu)
        self._toolbar.show_setup(None if measured else self.settings.device, self.arguments)

    def warm_up(self) -> None:
        """For whoever holds the view to call after the first frame, which a loading worker would delay."""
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
            self._stepper.breakpoints = self.results.breakpoints()
            self._stepper.action_continue()

    def on_stepper_pane_asks(self, asks: "StepperPane.Asks") -> None:
        if self.state == "paused":
            self.runner.send(asks.request)
            if isinstance(asks.request, Resume):
                self._enter("running", "Running…")

    def on_stepper_pane_at(self, at: "StepperPane.At") -> None:
        self.results.show_step(at.place if self.state == "paused" else None)

    async def _pause(self, steps: Steps) -> None:
        if self.state != "paused":
            await self.panes.reveal(Tab.STEPPER, focus=self.split.has_class("stacked"))
            self._stepper = cast("StepperPane", self.panes.pane)
        if self._stepper:
            self._enter("paused", f"Paused in {steps.kernel}")
            self._stepper.breakpoints = self.results.breakpoints()
            self._stepper.show_steps(steps)

    # What a run tells

    async def _hear(self, event: Event, job: Job) -> None:
        if not self.panes.output.is_running:  # The app is closing.
            return
        match event:
            case Finished():
                await self._finish(event, job)
            case _ if self._afterwards != "show":
                pass
            case Output(text):
                self.results.write(text)
            case Problem():
                self.results.show_problems([*self.results.problems, event])
            case Progress() if self.state == "running":
                self._enter("running", progress_status(event))
            case Steps():
                await self._pause(event)

    async def _finish(self, finished: Finished, job: Job) -> None:
        if self._stepper:
            self._stepper.show_steps(None)
            self.results.show_step(None)
        if self._afterwards != "show":
            self._enter("idle", self._mode.greeting)
            (self.rerun if self._afterwards == "rerun" else self.warm_up)()
            return
        profile, settings = finished.profile, job.settings
        problems = list(profile.findings) if profile else self.results.problems
        has_activity = bool(profile and (profile.launches or profile.copies))
        profiled = not settings.check and settings.stepping is None  # A debug build's times would mislead.
        self._enter("idle", ending(finished, settings, problems))
        self.results.show_problems(problems, checked=settings.check and not finished.status)
        if profile and profiled and (has_activity or not finished.status):
            self.results.show_report(Report(profile, job.source, self._last_whole), self._mode.opens_at_costliest_line)
            if not finished.status:
                self._last_whole = profile
        if settings.check or any(problem.severity == "error" for problem in problems):
            await self.panes.reveal(Tab.PROBLEMS, focus=settings.check and self.split.has_class("stacked"))
        elif not has_activity:
            await self.panes.reveal(Tab.OUTPUT)
        elif profiled and self.panes.current in OF_THE_LATEST_RUN:
            await self.panes.reveal(self.home)
        self.call_after_refresh(self.warm_up)
        self.post_message(self.RunEnded())

    async def show_verdict(self, verdict: "Verdict", source: Source, status: str) -> None:
        """For a run that a lesson's check made."""
        self.results.begin(source)
        self.panes.output.write(verdict.output)
        self.results.show_problems(verdict.problems, checked=verdict.outcome == "checked")
        if verdict.profile and (verdict.profile.launches or verdict.profile.copies):
            self.results.show_report(Report(verdict.profile, source), self._mode.opens_at_costliest_line)
        self._enter("idle", status)
        failed = any(problem.severity == "error" for problem in verdict.problems)
        if failed or self.panes.current in OF_THE_LATEST_RUN:
            await self.panes.reveal(Tab.PROBLEMS if failed else self.home)

    @on(JumpTo)
    def _jump(self, jump: JumpTo) -> None:
        if line := self.results.line_of(jump.place):
            self.split.remove_class("full")
            self.editor.go_to(line)
        else:
            self.notify(f"That is in another file: {location(jump.place)}", markup=False)

    @on(EditorPane.CursorMoved)
    def _follow_cursor(self, moved: EditorPane.CursorMoved) -> None:
        self.results.follow_cursor(moved.line)
