"""Starts, steps and stops the program in the editor. It asks nothing of the app, so any screen can hold one."""

import os
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal, cast

from msgspec.structs import replace
from textual import on
from textual.app import SystemCommand
from textual.binding import BindingType
from textual.message import Message

from gputui.files.source import Source
from gputui.files.text import one_line
from gputui.problem import Place, Problem
from gputui.profile.stepping import Resume, Steps, resume_at
from gputui.tui.bench.program import Mode, ProgramView
from gputui.tui.bench.results import OF_THE_LATEST_RUN
from gputui.tui.bench.runner import Runner
from gputui.tui.bench.setup import Setup
from gputui.tui.bench.status import ending, progress_status
from gputui.tui.bench.toolbar import Control
from gputui.tui.editor import EditorPane
from gputui.tui.keys import FILE_ACTIONS, RUN_ACTIONS, SETUP_ACTIONS, Tab, bindings, commands
from gputui.tui.panes.pane import Report
from gputui.tui.panes.problems import ProblemsPane
from gputui.worker.feeding import reads_input
from gputui.worker.languages import CUDA_C
from gputui.worker.messages import Event, Finished, Job, Output, Progress, Settings
from gputui.worker.program import language_of, texts_of
from gputui.worker.project import Project, executables, sources

if TYPE_CHECKING:
    from gputui.course.checking.verdict import Verdict
    from gputui.tui.panes.stepper.pane import StepperPane
    from gputui.tui.panes.timers.pane import TimersPane

ACTIONS = (*RUN_ACTIONS, *SETUP_ACTIONS, *FILE_ACTIONS)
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


class WorkbenchView(ProgramView):
    BINDINGS: ClassVar[list[BindingType]] = bindings(ACTIONS)

    class RunEnded(Message):
        """Its results are in the panes."""

    def __init__(
        self, source: Source, settings: Settings, arguments: tuple[str, ...], mode: Mode, project: Project | None = None
    ) -> None:
        super().__init__(source, mode)
        self._toolbar = self.split.toolbar
        self.setup = Setup(settings, arguments, project, self.rerun)
        self.state: State = "idle"
        self.home = Tab.PROFILE
        """The pane to come back to after a run."""
        self.runner = Runner(self.app, self._hear)
        self._stepper: StepperPane | None = None
        self._afterwards: Literal["show", "forget", "rerun"] = "show"
        """What becomes of the run in progress when it ends."""

    def on_mount(self) -> None:
        self._enter("idle", self._mode.greeting)

    def on_unmount(self) -> None:
        self.runner.kill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "next_file":
            return len(self.files.paths) > 1
        if action == "edit_build":
            return self._mode.is_the_users_own and language_of(self.editor.path) is CUDA_C
        return action not in ONLY_WHILE or self.state in ONLY_WHILE[action]

    def commands(self, other_files: bool = True) -> Iterator[SystemCommand]:
        yield from commands(ACTIONS, self)
        yield from self.split.commands()
        yield from self.files.current.commands(other_files)
        yield from self.files.commands(self._turn_to)
        for path in executables() if self.setup.project else ():
            name = one_line(path).replace("[", "(")  # The palette reads markup.
            yield SystemCommand(f"Target {name}", "Run this one from now on", partial(self.setup.choose_target, path))

    def help(self) -> tuple[str, str]:
        return self.split.help() or ("Editor", self.editor.HELP)

    @on(Control.Pressed)
    async def _obey_toolbar(self, pressed: Control.Pressed) -> None:
        await self.run_action(pressed.action)

    # Starting and stopping

    def action_run(self) -> None:
        if self._breakpoints_now():
            self.action_step()
        else:
            self.action_profile()

    def action_profile(self) -> None:
        self._start(self.setup.settings, "Running…")

    def action_check(self) -> None:
        self._start(replace(self.setup.settings, check=True, debug_build=True), "Checking…")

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
        self.setup.choose_device(self.app, self._mode.is_the_users_own)

    def action_edit_arguments(self) -> None:
        self.setup.edit_arguments(self.app)

    def action_edit_build(self) -> None:
        self.setup.edit_build(self.app)

    def on_timers_pane_sync_chosen(self, chosen: "TimersPane.SyncChosen") -> None:
        self.setup.settings = replace(self.setup.settings, sync=chosen.sync)
        self.rerun()

    @on(EditorPane.Saved)
    def _confirm_save(self) -> None:
        """In the top line, since a notice would cover a small terminal's panes at every save."""
        if self.state == "idle":
            self._enter("idle", f"Saved {one_line(os.path.basename(self.files.current.path))}")

    @on(EditorPane.Opened)
    async def _forget_runs(self) -> None:
        if self.state != "idle":
            self._afterwards = "forget"
            self.runner.stop()
        self._last_whole, self._history, self.setup.project = None, (), None
        await self.files.keep_only_unsaved()
        self.results.begin(self.editor.source)
        self.results.forget()
        self._enter("idle" if self.state == "idle" else "running", self._mode.greeting)
        self.warm_up()

    def _start(self, settings: Settings, status: str) -> None:
        self._mode.before_run(partial(self._start_now, settings, status))

    def _start_now(self, settings: Settings, status: str) -> None:
        setup = self.setup
        from_disk = self.files.editors[0 if setup.project else 1 :]
        if not all(editor.save() for editor in from_disk if editor.modified):
            return
        on_gpu = bool(setup.on_gpu) and not settings.check and settings.stepping is None
        if setup.on_gpu and not on_gpu:
            self.notify(f"Checking and stepping run on the modelled {settings.device.name}.", markup=False)
        source, self._afterwards = self.editor.source, "show"
        alone = setup.on_gpu == "real, timed alone"
        job = Job(source, settings, setup.invocation.arguments, on_gpu=on_gpu, time_alone=alone)
        self.results.begin(source)
        if setup.project:
            self.runner.build(setup.project, job, partial(self._launch, "Running {}…"))
            self._enter("running", f"Building with {setup.project.tool}…")
        else:
            self._launch(status, job)

    def _launch(self, status: str, job: Job) -> None:
        feed, texts = self.runner.start(job), texts_of(job.source, job.settings.build)
        self.files.offer(texts)
        self._enter("running", status.format(one_line(job.source.path)))
        if not (path := self.setup.invocation.input_file) and reads_input(texts.values(), language_of(job.source.path)):
            self.panes.output.offer_input(feed)
            self.call_after_refresh(self.panes.reveal, Tab.OUTPUT, focus=True)
            return
        if path:
            feed.copy(path)
        feed.end()

    def _enter(self, state: State, status: str) -> None:
        if state != self.state:
            self.state = state
            self.refresh_bindings()
        self._toolbar.show(status, F5[state])
        measured = self.setup.on_gpu and (state == "idle" or self.runner.on_gpu)
        self._toolbar.show_setup(None if measured else self.setup.settings.device, self.setup.invocation.arguments)

    def warm_up(self) -> None:
        """For whoever holds the view to call after the first frame, which a loading worker would delay."""
        if not self.runner.running:  # It would take a core from the run, which warms one up when it ends.
            self.runner.warm_up(self.editor.path)
            project = self.setup.project
            self.files.offer(
                [*sources(), project.build_file] if project else texts_of(self.editor.source, self.setup.settings.build)
            )
            self.refresh_bindings()

    # Stepping

    def action_step(self) -> None:
        if self._stepper and self.state == "paused":
            self._stepper.action_step()
        else:
            stepping = Resume(self._breakpoints_now() or None)
            self._start(replace(self.setup.settings, stepping=stepping), "Running to the first step…")

    def _breakpoints_now(self) -> frozenset[Place]:
        return frozenset(Place(each.path, line).absolute() for each in self.files.editors for line in each.breakpoints)

    def on_problems_pane_step_to(self, step_to: ProblemsPane.StepTo) -> None:
        if self.state == "idle":
            self._start(replace(self.setup.settings, stepping=resume_at(step_to.moment)), "Running to that moment…")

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

    async def on_stepper_pane_at(self, at: "StepperPane.At") -> None:
        place = at.place if self.state == "paused" else None
        if place and (self.files.editor_of(place.file) or os.path.isfile(place.file)):
            await self._turn_to(place.file)
        self.results.show_step(place)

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
        if self.panes.output.is_typed_in:
            self.files.current.focus()
        self.panes.output.offer_input(None)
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
            self._show_profile(profile, job.source, is_whole=not finished.status)
        if self.setup.project and not profile:
            await self.panes.reveal(Tab.OUTPUT)
        elif settings.check or any(problem.severity == "error" for problem in problems):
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
