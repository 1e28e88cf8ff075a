"""The cell magics: `%%prof`, `%%check`, and `%%cuda` with its older name `%%cu`."""

import argparse
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from msgspec.structs import replace

from gputui.builds.flags import NVCC, read_flags
from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.languages.python import program
from gputui.languages.python.failures import known_problem
from gputui.languages.python.host_api.errors import carrying
from gputui.notebook import output
from gputui.notebook.cells import Cells
from gputui.notebook.commands import settings_for_child
from gputui.problem import Place, Problem, Refusal
from gputui.profile.parts import since
from gputui.runtime.runtime import Runtime
from gputui.worker.languages import CUDA_C
from gputui.worker.messages import Finished, Job, Output, Progress
from gputui.worker.process import Worker
from gputui.worker.run import Run

PLUGINS = ("nvcc4jupyter", "nvcc_plugin")
"""Notebooks load these for `%%cuda`, which is there already."""
CHECK_FAILED = Problem(Kind.FAILED_CELL, "The cell stopped at the error above.")


class Magics:
    def __init__(self, shell: Any, runtime: Runtime, cells: Cells) -> None:
        self._shell, self._runtime, self._cells = shell, runtime, cells
        for name, magic in {"prof": self.prof, "check": self.check, "cuda": self.cuda, "cu": self.cuda}.items():
            shell.register_magic_function(magic, "cell", name)
        for name in PLUGINS:
            vars(sys.modules.setdefault(name, ModuleType(name))).update(load_ipython_extension=lambda shell: None)

    def prof(self, line: str, cell: str) -> Any:
        """Runs the cell, and shows where the GPU's time went, what each timing method sees, and what to try."""
        self._parser("prof").parse_args(line.split())
        with self._profiling():
            return self._cells.run(cell)

    @contextmanager
    def _profiling(self) -> Iterator[None]:
        runtime, host = self._runtime, self._runtime.host
        began, was_recording, host.recording = (runtime.clock.wall(), host.correlation), host.recording, True
        try:
            yield
        finally:
            host.recording = was_recording
        with runtime.clock:
            output.show_profile(self._shell, since(runtime.profile(()), *began), self._cells.source)

    def check(self, line: str, cell: str) -> Any:
        """Runs the cell, and looks for races and memory errors in what it asks of the GPU."""
        self._parser("check").parse_args(line.split())
        if self._runtime.settings.check:
            return self._cells.run(cell)
        failure, value = None, None
        with program.checking(self._runtime) as findings:
            try:
                value = self._cells.run(cell)
            except Exception as error:
                failure = error
        told = known_problem(failure, "") if failure else None
        if told and told.kind not in {each.kind for each in findings}:
            findings.append(told)
        output.show_findings(self._shell, findings, self._cells.source)
        if failure:
            raise carrying(failure, CHECK_FAILED) if told else failure
        return value

    def cuda(self, line: str, cell: str) -> None:
        """Builds the cell as a CUDA C program, and runs it in a process of its own."""
        parser = self._parser("cuda")
        parser.add_argument("-c", "--compiler-args", default="")
        parser.add_argument("-p", "--profile", "-t", "--timeit", action="store_true")
        parser.add_argument("-l", "--profiler", "-a", "--profiler-args")
        parser.add_argument("-n", "--name")
        options = parser.parse_args(_joined(shlex.split(line)))
        if options.name:
            Path("src").mkdir(exist_ok=True)
            Path("src", options.name).write_text(cell, encoding="utf-8")
            print(f"File written in {Path('src', options.name)}")
        elif options.profile:
            with self._profiling():
                self._run_cuda(cell, options.compiler_args)
        else:
            self._run_cuda(cell, options.compiler_args)

    def _run_cuda(self, cell: str, flags: str) -> None:
        runtime, problems = self._runtime, list[Problem]()
        settings = replace(settings_for_child(runtime), build=read_flags(shlex.split(flags), NVCC).options)
        job = Job(Source(self._cells.current.path, self._cells.in_place(cell)), settings)
        with runtime.clock:
            for event in Run(Worker(CUDA_C, captured=True), job):
                match event:
                    case Output(text):
                        print(text, end="", flush=True)
                    case Progress():
                        runtime.listener.progress(event)
                    case Problem():
                        problems.append(event)
                    case Finished(status, profile) if profile:
                        runtime.adopt(profile)
                        problems = profile.findings
                    case Finished(status):
                        pass
        for problem in problems:
            runtime.report(problem)
        if status and (errors := [each for each in problems if each.severity == "error"]):
            raise Refusal(errors[-1])
        if status:
            print(f"The program ended with status {status}.", file=sys.stderr)

    def _parser(self, name: str) -> argparse.ArgumentParser:
        place = Place(self._cells.current.path, 1)

        class Parser(argparse.ArgumentParser):
            def error(self, message: str) -> NoReturn:
                advice = "gputui help notebooks lists what it takes."
                raise Refusal(Problem(Kind.BAD_OPTION, f"%%{name}: {message}.", advice, (place,)))

        return Parser(add_help=False)


def _joined(words: list[str]) -> list[str]:
    """The value of these options is flags, which argparse would take for its own."""
    rest, takes_flags = iter(words), ("-c", "--compiler-args", "-a", "--profiler-args")
    return [f"{word}={next(rest, '')}" if word in takes_flags else word for word in rest]
