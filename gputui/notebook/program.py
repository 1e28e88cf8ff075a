"""The worker's front end for a notebook: it runs the cells in turn, as Jupyter's "Run All" does."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec

from gputui import status
from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.languages.python import program
from gputui.languages.python.host_api.session import session
from gputui.problem import Problem, Refusal, missing_extra
from gputui.reports.units import counted
from gputui.runtime.runtime import Runtime


def warm_up() -> None:
    program.warm_up()
    if find_spec("IPython"):
        import_module("gputui.notebook.headless")


def run_program(source: Source, arguments: list[str], runtime: Runtime) -> int:
    if not find_spec("IPython"):
        raise Refusal(missing_extra("A notebook needs IPython", "notebook"))
    from gputui.notebook.headless import Session

    program.take_over(source, arguments, runtime)
    with runtime.clock:
        cells = Session(runtime)
    os.chdir(os.path.dirname(source.path) or os.curdir)
    failed = []
    for number, cell in enumerate(source.cells, 1):
        if (error := cells.run(cell)) is None:
            continue
        if isinstance(error, KeyboardInterrupt):
            raise error
        code = program.status_after(error, runtime, source.text) if not cell.may_fail else _expected(error)
        if code == status.CLOSED_PIPE or isinstance(error, SystemExit):
            return code
        if code:
            failed.append(number)
            if not runtime.settings.keeps_going:
                break
    if failed:
        runtime.report(_summary(failed, len(source.cells), runtime.settings.keeps_going))
    return status.FAILED if failed or session.fault else 0


def _expected(error: BaseException) -> int:
    print(f"{type(error).__name__}: {error}", file=sys.stderr)
    return 0


def _summary(failed: list[int], count: int, kept_going: bool) -> Problem:
    message = f"{len(failed)} of {counted(count, 'cell')} failed: {', '.join(map(str, failed))}."
    if not kept_going and failed[0] < count:
        message = f"Cell {failed[0]} of {count} failed, so the rest did not run. With --keep-going they would."
    return Problem(Kind.FAILED_CELL, message, severity="note")
