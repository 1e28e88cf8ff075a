"""A notebook's `!` lines, which reach our toolkit and our GPU."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter_ns
from typing import Any

from IPython.utils.text import SList
from msgspec.structs import replace

from gputui.cli.toolkit.home import environment_for_notebook
from gputui.kinds import Kind
from gputui.languages.python.places import here
from gputui.problem import Problem
from gputui.profile.profile import Profile
from gputui.runtime.runtime import Runtime
from gputui.runtime.settings import Settings
from gputui.worker import nesting

INSTALLER = re.compile(
    r"""(?:^|[;&|(])\s*(?:sudo\s+|uv\s+|(?:"[^"]*"|'[^']*'|\S+)\s+-m\s+)*"""
    r"(?:pip[\d.]*|conda|mamba|apt|apt-get|dpkg|apt-key)(?:\s|$)"
)


class Commands:
    """With `installs`, an installer runs, and finds the computer's own compilers."""

    def __init__(self, shell: Any, runtime: Runtime, installs: bool) -> None:
        self._runtime, self._installs = runtime, installs
        self._path = os.environ.get("PATH", os.defpath)
        os.environ.update(environment_for_notebook(runtime.settings.device_named, runtime.settings.gpus))
        shell.system, shell.getoutput = self._wrapped(shell.system), self._wrapped(shell.getoutput)
        self._shell = shell
        for installer in () if installs else ("pip", "conda", "mamba", "uv"):
            shell.register_magic_function(lambda line: self._skip() or None, "line", installer)

    def _wrapped(self, run: Callable[..., Any]) -> Callable[..., Any]:
        def call(command: str, *arguments: Any, **options: Any) -> Any:
            command = self._shell.var_expand(command, depth=1)  # Here, since it takes its caller's variables.
            if (is_installer := INSTALLER.search(command)) and not self._installs:
                return self._skip()
            with self._usual_path() if is_installer else self._children(), self._unexpanded():
                return run(command, *arguments, **options)

        return call

    def _skip(self) -> Any:
        message = "This line installs software, so it was skipped."
        advice = "gputui supplies numba.cuda, CuPy and nvcc. Install anything else yourself, beside gputui."
        self._runtime.report(Problem(Kind.SKIPPED_INSTALL, message, advice, here(), "note"))
        return SList()

    @contextmanager
    def _unexpanded(self) -> Iterator[None]:
        self._shell.var_expand = lambda command, **options: command
        try:
            yield
        finally:
            del self._shell.var_expand

    @contextmanager
    def _usual_path(self) -> Iterator[None]:
        ours, os.environ["PATH"] = os.environ["PATH"], self._path
        try:
            yield
        finally:
            os.environ["PATH"] = ours

    @contextmanager
    def _children(self) -> Iterator[None]:
        runtime, began = self._runtime, perf_counter_ns()
        if not (runtime.host.recording or runtime.settings.check):
            yield
            return
        with runtime.clock:
            with nesting.gathering(settings_for_child(runtime)) as profiles:
                yield
            runtime.clock.spend(0 if profiles else perf_counter_ns() - began)
            for profile in profiles:
                adopt(runtime, profile)


def settings_for_child(runtime: Runtime) -> Settings:
    return replace(runtime.settings, record=runtime.host.recording, profile_from_start=True)


def adopt(runtime: Runtime, profile: Profile) -> None:
    runtime.adopt(profile)
    for problem in profile.findings:
        if problem.severity != "note":  # The child has shown those.
            runtime.report(problem)
