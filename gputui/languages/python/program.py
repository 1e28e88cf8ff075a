"""Runs a Python file as `python FILE` would on a machine with a GPU. It takes over the process that calls it."""

import atexit
import builtins
import errno
import io
import linecache
import os
import select
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from gputui import status
from gputui.files.source import Source
from gputui.languages.python import clocks, exports, failures, importer, places
from gputui.languages.python.compiler import instrument, load_contexts
from gputui.languages.python.host_api.library import array_kernels
from gputui.languages.python.host_api.session import session
from gputui.problem import Problem
from gputui.runtime.checks.pages import catch_faults
from gputui.runtime.runtime import Runtime

Driver = Callable[[ModuleType], None]
STDOUT = 1
CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def warm_up() -> None:
    """Does the slow part of starting, which needs no program."""
    exports.prepare()
    load_contexts()


def run_program(source: Source, arguments: list[str], runtime: Runtime, driver: Driver | None = None) -> int:
    """Returns the exit status. `source` need not be what its file holds.

    With a `driver`, the file is imported instead of run as `__main__`, and the driver is given the module.
    """
    take_over(source, arguments, runtime)
    return _execute(os.path.abspath(source.path), source.text, runtime, driver) or int(session.fault is not None)


def install(runtime: Runtime) -> None:
    """Gives this interpreter the GPU, and its clocks."""
    with runtime.clock:
        warm_up()
        session.begin(runtime, array_kernels)
        instrument(runtime.settings.check, runtime.settings.stepping is not None)
        if runtime.checker:
            _watch_pages(runtime)
        importer.install()
        clocks.install(runtime)


def take_over(source: Source, arguments: list[str], runtime: Runtime) -> None:
    """Makes the process look as if it had been started for `source`."""
    install(runtime)
    sys.argv = [source.path, *arguments]
    sys.path.insert(0, str(Path(source.path).resolve().parent))
    threading.excepthook = lambda failure: _thread_failed(failure, runtime, source.text)
    atexit.register(_flush_stdout)
    atexit.register(runtime.end, "cuda.synchronize()")


@contextmanager
def checking(runtime: Runtime) -> Iterator[list[Problem]]:
    """Checks one part of a run that is otherwise unchecked. The findings are there at the end."""
    _watch_pages(runtime)
    instrument(bounds=True, variables=False)
    try:
        with runtime.checking() as findings:
            yield findings
    finally:
        instrument(bounds=False, variables=False)


@cache
def _watch_pages(runtime: Runtime) -> None:
    catch_faults(lambda address: bool(runtime.checker and runtime.checker.handle_page_fault(address, places.caller())))


def _execute(filename: str, source: str, runtime: Runtime, driver: Driver | None) -> int:
    lines = io.StringIO(source, newline=None).readlines()
    linecache.cache[filename] = (len(source), None, lines, filename)  # With no time, it is never read from disk.
    name = "__lesson__" if driver else "__main__"
    main = sys.modules[name] = ModuleType(name)
    loader = SourceFileLoader(name, filename)
    vars(main).update(__file__=filename, __builtins__=builtins, __loader__=loader, __cached__=None)
    try:
        exec(compile(source, filename, "exec", dont_inherit=True), vars(main))
        if driver:
            driver(main)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return status_after(error, runtime, source)
    return 0


def status_after(error: BaseException, runtime: Runtime, source: str) -> int:
    """Tells of what ended the program."""
    if isinstance(error, SystemExit):
        if error.code is None or isinstance(error.code, int):
            return error.code or 0
        print(error.code, file=sys.stderr)
    elif _silence_a_closed_stdout(error):
        return status.CLOSED_PIPE
    else:
        _flush_stdout()
        failures.explain(error, runtime, source)
    return status.FAILED


def _silence_a_closed_stdout(error: BaseException) -> bool:
    """Whether `error` says that its reader has gone. Text then goes nowhere, so that Python's last flush is quiet."""
    if not (isinstance(error, OSError) and error.errno in CLOSED_PIPE_ERRORS and error.filename is None):
        return False
    if sys.platform != "win32":
        watch = select.poll()
        watch.register(STDOUT, select.POLLERR | select.POLLHUP)
        if not watch.poll(0):
            return False
    os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT)
    return True


def _flush_stdout() -> None:
    try:
        sys.stdout.flush()
    except (OSError, ValueError, AttributeError) as error:  # The program may have closed or replaced it.
        _silence_a_closed_stdout(error)


def _thread_failed(failure: threading.ExceptHookArgs, runtime: Runtime, source: str) -> None:
    if failure.exc_value and not isinstance(failure.exc_value, SystemExit):
        print(f"Exception in thread {failure.thread.name if failure.thread else ''}:", file=sys.stderr)
        failures.explain(failure.exc_value, runtime, source)
