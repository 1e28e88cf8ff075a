"""Carries out a command, and turns however it ends into a message and an exit status."""

from collections.abc import Callable, Sequence

from gputui.cli import streams
from gputui.cli.commands import read_command
from gputui.kinds import Kind
from gputui.status import BAD_INPUT, OUR_BUG


def run_command(words: list[str]) -> int:
    execute, options = read_command(words)
    return execute(options)


def status_of(words: Sequence[str], execute: Callable[[list[str]], int] | None = None) -> int:
    streams.prepare()
    try:
        status = (execute or run_command)(list(words))
    except SystemExit as request:  # From argparse: help, the version or a bad command line.
        status = int(request.code or 0)
    except Exception as error:
        status = _explain(error)
    if failure := streams.failure():
        streams.STDERR.write(f"gputui: error: {failure}\n  Make room, or send it elsewhere.\n")
        return status or BAD_INPUT
    return status


def _explain(error: Exception) -> int:
    from gputui.cli.terminal import Terminal
    from gputui.problem import Problem, Refusal
    from gputui.worker.resource_errors import failure_problem

    match error:
        case Refusal():
            problem = error.problem
        case OSError(strerror=str(cause)):
            message = f"The system refused{f' {error.filename}' if error.filename else ''}: {cause}."
            problem = Problem(Kind.SYSTEM_ERROR, message, "Correct that, and try again.")
        case _:
            problem = failure_problem(error)
    Terminal().show_problem(problem)
    return OUR_BUG if problem.kind == Kind.INTERNAL_ERROR else BAD_INPUT
