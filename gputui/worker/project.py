"""A folder with a Makefile or a CMakeLists.txt: its files, and building it through the toolkit."""

import os
import re
import subprocess
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from gputui.builds.footer import is_executable
from gputui.builds.gathering import LANGUAGES
from gputui.files.source import Source, read_source
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.worker.guard import kill_all, tree_of
from gputui.worker.languages import BUILD_FILES, HEADERS, suffix_of
from gputui.worker.process import DETACHED, PYTHON, guard_of
from gputui.worker.program import texts_in
from gputui.worker.tail import Tail

CMAKE_FOLDER = "build-gputui"
"""Not `build`, which may hold what a real toolkit has made."""
MOST_FILES, MOST_SOURCES = 5000, 200
TICK_SECONDS = 0.05


class Project(NamedTuple):
    """It lies in the current folder."""

    build_file: str
    arguments: tuple[str, ...] = ()
    """For `make`, or for the `cmake` that configures."""
    target: str = ""
    """The executable to run. If empty, the one that is built from the file in the editor, or else the first."""

    @property
    def tool(self) -> str:
        return BUILD_FILES[self.build_file.lower()]

    def commands(self, afresh: bool) -> list[list[str]]:
        if self.tool == "make":
            return [["make", *["-B"] * afresh, *self.arguments]]
        return [["cmake", "-B", CMAKE_FOLDER, *self.arguments], ["cmake", "--build", CMAKE_FOLDER]]


def enter_project(folder: str) -> tuple[Project, Source]:
    """Makes it the current folder. The source is the first with a `main`."""
    try:
        os.chdir(folder)
        names = sorted(name for name in os.listdir() if name.lower() in BUILD_FILES)
    except OSError as error:
        raise Refusal(Problem(Kind.NOT_A_PROGRAM, f"{folder} cannot be opened: {error.strerror}.")) from None
    programs = [path for path in sources() if suffix_of(path) in LANGUAGES]
    if not (names and programs):
        lack = "no CUDA, C or C++ file" if names else "no Makefile or CMakeLists.txt"
        raise Refusal(Problem(Kind.NOT_A_PROGRAM, f"{folder} is a folder with {lack}.", "Name a program in it."))
    return Project(names[0]), read_source(next(filter(_has_main, programs), programs[0]))


def sources() -> list[str]:
    return list(islice((path for path in _files() if suffix_of(path) in (*LANGUAGES, *HEADERS)), MOST_SOURCES))


def executables() -> list[str]:
    return list(filter(is_executable, _files()))


def _files() -> Iterator[str]:
    def walk() -> Iterator[str]:
        for folder, inner, names in os.walk(os.curdir):
            inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "CMakeFiles")
            yield from (os.path.normpath(os.path.join(folder, name)) for name in sorted(names))

    return islice(walk(), MOST_FILES)


def _has_main(path: str) -> bool:
    with suppress(Refusal):
        return bool(re.search(r"\bmain\s*\(", read_source(path).text))
    return False


def _is_stale(executable: str) -> bool:
    """Many Makefiles do not list their headers."""
    return any(os.path.isfile(path) and read_source(path).text != text for path, text in texts_in(executable).items())


class Building:
    """Iterate once, for what the tools print. It raises a `Refusal` if that leaves nothing to run."""

    def __init__(self, project: Project, open_file: str) -> None:
        self._project, self._open_file = project, os.path.abspath(open_file)
        self._process: subprocess.Popen[bytes] | None = None
        self.is_stopped = False
        self.executable = ""

    def stop(self) -> None:
        """Safe in any thread."""
        self.is_stopped = True
        if self._process and self._process.returncode is None:
            kill_all(tree_of(self._process.pid))

    def __iter__(self) -> Iterator[str]:
        for afresh in (False, True):
            for command in self._project.commands(afresh):
                status = yield from self._run(command)
                if self.is_stopped:
                    return
                if status:
                    message = f"{command[0]} failed, with status {status}."
                    raise Refusal(Problem(Kind.COMPILE_ERROR, message, "Read its messages in Output."))
            self.executable = self._chosen()
            if not _is_stale(self.executable):
                return

    def _chosen(self) -> str:
        if not (found := executables()):
            advice = "Name a target in the build options, or delete what another toolkit has built."
            raise Refusal(Problem(Kind.NOT_A_PROGRAM, f"{self._project.tool} left no executable of gputui's.", advice))
        return max(found, key=lambda path: (path == self._project.target, self._open_file in texts_in(path)))

    def _run(self, command: list[str]) -> Generator[str, None, int]:
        reading, writing = os.pipe()
        shell = [*PYTHON, "-m", "gputui", "shell", "--", *command]
        self._process = subprocess.Popen(shell, stdin=subprocess.DEVNULL, stdout=writing, stderr=writing, **DETACHED)
        os.close(writing)
        guard, output = guard_of(self._process.pid), Tail(reading)
        try:
            while self._process.returncode is None:
                if self.is_stopped:
                    self.stop()
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(TICK_SECONDS)
                if text := output.take(0 if self._process.returncode is None else TICK_SECONDS):
                    yield text
        finally:
            guard.kill()
            guard.communicate()
        return self._process.returncode
