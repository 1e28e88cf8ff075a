"""Runs a program for a command, and shows its problems and progress as they come."""

import os
import signal

from msgspec.structs import replace

from gputui.cli.terminal import Terminal
from gputui.files.text import printable
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.worker.languages import suffix_of
from gputui.worker.messages import Finished, Job, Output, Progress
from gputui.worker.process import Worker
from gputui.worker.program import language_of
from gputui.worker.run import Run

KEPT_CHARACTERS = 2000


def run_openly(worker: Worker, job: Job, flags: list[str], held: list[Problem] | None = None) -> Finished:
    """The program has the terminal. `flags` are the command's own. With `held`, only notes are shown."""
    terminal = Terminal()
    if misplaced := _misplaced_option(job, flags):
        terminal.show_problem(misplaced)
    return _follow(Run(worker, job), terminal, held)


def run_plainly(worker: Worker, job: Job, flags: list[str]) -> int:
    """For `gputui run`. Inside a notebook that is profiled or checked, it is the notebook that shows the problems."""
    if "GPUTUI_NOTEBOOK" not in os.environ:
        return run_openly(worker, job, flags).status
    from gputui.worker import nesting

    settings, held = nesting.inherited(job.settings), list[Problem]()
    finished = run_openly(worker, replace(job, settings=settings or job.settings), flags, held)
    if not (settings and finished.profile and nesting.hand_up(finished.profile)):
        for problem in (each for each in held if each.severity != "note" and each.kind != Kind.EXCEPTION):
            Terminal().show_problem(problem, job.source)
    return finished.status


def run_aside(job: Job) -> Finished:
    """For a comparison: the program reads nothing, and the end of its output is shown only if it fails."""
    return _follow(Run(Worker(language_of(job.source.path), captured=True, on_gpu=job.on_gpu), job), Terminal())


def _follow(run: Run, terminal: Terminal, held: list[Problem] | None = None) -> Finished:
    previous = signal.signal(signal.SIGINT, lambda *_: run.stop())
    output = ""
    try:
        for event in run:
            if held is not None and isinstance(event, Problem):
                held.append(event)
                if event.severity != "note":
                    continue
            match event:
                case Problem(kind=kind) if kind != "exception":  # Python has printed that one's traceback.
                    terminal.show_problem(event, run.job.source)
                case Progress():
                    terminal.show_progress(event, run.job.settings.sample)
                case Output(text):
                    output = (output + text)[-KEPT_CHARACTERS:]
                case Finished():
                    finished = event
    finally:
        signal.signal(signal.SIGINT, previous)
        terminal.clear_progress()
    if finished.status and output:
        terminal.say(printable(output).rstrip())
    return finished


def _misplaced_option(job: Job, flags: list[str]) -> Problem | None:
    """One of our options after FILE, which the program does not seem to know either."""
    for flag in (argument.partition("=")[0] for argument in job.arguments if job.source.text):
        is_ours = flag in flags or (flag.startswith(("-D", "-I")) and suffix_of(job.source.path) == ".cu")
        if is_ours and flag not in ("--help", "--version") and flag not in job.source.text:
            message = f"{flag} comes after the file, so it goes to the program. gputui's own options go before it."
            return Problem(Kind.MISPLACED_OPTION, message, severity="note")
    return None
