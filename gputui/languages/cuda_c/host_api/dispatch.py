"""Serves the program's calls.

They are carried from the program's threads to Python's main thread. That one hears ctrl+c, and has a malloc arena of
its own, which the program's overruns and double frees leave whole.
"""

import importlib
import pkgutil
import threading
from collections.abc import Sequence
from queue import Empty, SimpleQueue
from types import ModuleType

from gputui.languages.cuda_c import host_api
from gputui.languages.cuda_c.host_api import libraries
from gputui.languages.cuda_c.host_api.binding import FUNCTIONS, ApiFunction
from gputui.languages.cuda_c.host_api.declarations import ERROR_CODES
from gputui.languages.cuda_c.host_api.errors import LibraryError, NotReady
from gputui.languages.cuda_c.host_api.session import Session
from gputui.runtime.errors import CudaError, KernelFault

WATCH_SECONDS = 0.05


def bind_all(package: ModuleType = host_api) -> None:
    """The libraries wait for their first call, since most programs never make one."""
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)


class Server:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._calls: SimpleQueue[tuple[int, bytes, int, Sequence[int]]] = SimpleQueue()
        self._answers: SimpleQueue[int] = SimpleQueue()

    def ask(self, name: bytes, site: int, words: Sequence[int]) -> int:
        """The shim lets the program's threads in here one at a time."""
        self._calls.put((threading.get_ident(), name, site, words))
        return self._answers.get()

    def serve(self) -> None:
        """Returns once the host code has crashed. A call that cannot return, such as `exit`, raises instead."""
        session = self._session
        while not session.native.bridge.crash.kind:  # A signal handler cannot call Python, so it leaves word there.
            try:
                session.thread, name, site, words = self._calls.get(timeout=WATCH_SECONDS)
            except Empty:
                continue
            self._answers.put(_answer(session, name, site, words))


def _answer(session: Session, name: bytes, site: int, words: Sequence[int]) -> int:
    if name not in FUNCTIONS:
        bind_all(libraries)
    function, runtime, bridge = FUNCTIONS[name], session.runtime, session.native.bridge
    if function.in_profile:
        with runtime.api(name.decode(), session.native.caller(site), needs_context=function.needs_context):
            status = _call(session, function, words)
    else:
        status = _call(session, function, words)
    bridge.lead.wall = runtime.clock.wall() - bridge.host.wall
    bridge.lead.cpu = runtime.clock.cpu() - bridge.host.cpu
    return status


def _call(session: Session, function: ApiFunction, words: Sequence[int]) -> int:
    try:
        if function.needs_context and session.fault and session.fault_is_known:
            raise session.fault
        arguments = [read(session, words[index]) for index, read in enumerate(function.readers)]
        return function.body(session, *arguments) or 0
    except LibraryError as error:
        return session.fail_in_library(function.name, error)
    except NotReady:
        return ERROR_CODES["cudaErrorNotReady"]
    except CudaError as error:
        if isinstance(error, KernelFault) and not session.fault:  # Its launch had been set aside.
            session.fault, session.fault_is_known = error, True
            session.report(error.problem)
        status = session.fail(function.name, error)
        return function.failure_status or status
