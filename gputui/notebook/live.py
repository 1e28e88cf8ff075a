"""`%load_ext gputui`: gives a running Jupyter or IPython session the GPU."""

import sys
from functools import cache
from typing import Any

from IPython.core.error import UsageError

from gputui.device.catalog import default_device, load_device
from gputui.kinds import Kind
from gputui.languages.python import failures, importer, program
from gputui.limits import default_gpus
from gputui.notebook import timing
from gputui.notebook.cells import Cells
from gputui.notebook.commands import Commands
from gputui.notebook.magics import Magics
from gputui.problem import Problem, Refusal
from gputui.profile.stepping import Resume, Seek, Steps
from gputui.reports.diagnostic import diagnostic
from gputui.runtime.runtime import Runtime
from gputui.runtime.settings import Progress, Settings


@cache
def load(shell: Any) -> None:
    if early := next((name for name in sys.modules if importer.table_for(name)), None):
        raise UsageError(f"{early} was imported before gputui. Restart the kernel, and run %load_ext gputui first.")
    try:
        device = load_device(default_device())
    except Refusal as refusal:
        raise UsageError(diagnostic(refusal.problem).plain) from None
    LiveSession(shell, Settings(device=device, device_named=default_device(), gpus=default_gpus(), record=False))
    print(f"gputui: numba.cuda, CuPy and nvcc now use a modelled {device.name}. Begin a cell with %%prof or %%check.")


class LiveSession:
    """The runtime's listener."""

    def __init__(self, shell: Any, settings: Settings) -> None:
        self._shell, self._cells, self._runtime = shell, Cells(shell), Runtime(settings, self)
        self._announced = ""
        program.install(self._runtime)
        Commands(shell, self._runtime, installs=True)
        Magics(shell, self._runtime, self._cells)
        timing.install(self._runtime)
        shell.events.register("pre_run_cell", lambda info: self._begin(info.raw_cell))
        self._usual_traceback, shell.showtraceback = shell.showtraceback, self._show_failure

    def _begin(self, text: str) -> None:
        self._runtime.forget()
        self._cells.announced = text

    def _show_failure(self, exc_tuple: Any = None, *arguments: Any, **options: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if error is None or isinstance(error, SyntaxError):
            self._usual_traceback(exc_tuple, *arguments, **options)
        elif problem := failures.known_problem(error, self._cells.current.text):
            self._runtime.report(problem)
            self._shell._showtraceback(type(error), error, [f"The cell failed: {problem.kind}."])
        else:
            failures.hide_our_frames(error, set())
            self._usual_traceback((type(error), error, error.__traceback__), **options | {"tb_offset": 0})

    def problem(self, problem: Problem) -> None:
        is_idle_note = problem.kind == Kind.MODELLED_CLOCK and not self._runtime.host.contexts
        if problem.kind != Kind.EXCEPTION and not is_idle_note:
            with self._runtime.clock:
                stream = sys.stdout if problem.severity == "note" else sys.stderr
                print(diagnostic(problem, self._cells.source).plain, file=stream, flush=True)

    def progress(self, progress: Progress) -> None:
        """Jupyter shows that a cell is busy, so only the toolchain's long first steps are told."""
        if not progress.launch and progress.kernel != self._announced:
            self._announced = progress.kernel
            print(f"gputui: {progress.kernel}...", flush=True)

    def building(self, has_begun: bool) -> None:
        pass

    def paused(self, steps: Steps) -> Seek | Resume:
        raise NotImplementedError("A live session has no stepper.")
