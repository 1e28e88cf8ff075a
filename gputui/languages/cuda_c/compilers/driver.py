"""Carries out one compiler command."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from gputui import folders
from gputui.builds.flags import HOST, NVCC, Goal, read_flags
from gputui.builds.gathering import LANGUAGES, Gathered
from gputui.builds.stored import FORMAT, Object, SourceLanguage, object_line
from gputui.device.catalog import default_device, load_device
from gputui.files.atomic import write_atomically
from gputui.files.source import Source, read_source
from gputui.kinds import Kind
from gputui.languages.cuda_c.compilers import banners, linking
from gputui.languages.cuda_c.compilers.dependencies import make_rule
from gputui.languages.cuda_c.toolchain import builder, cache, targets, zig
from gputui.languages.cuda_c.toolchain.compiling import CompileFailure, Variant, command_for, compile_units
from gputui.problem import Problem, Refusal
from gputui.runtime.settings import Progress

SPELLINGS: dict[str, SourceLanguage] = {"cu": "cuda", "cuda": "cuda", "c++": "c++", "c": "c"}
WINDOWS = sys.platform == "win32"


def tell(problem: Problem) -> None:
    from gputui.reports.diagnostic import diagnostic  # Rich is loaded only when there is something to show.

    print(diagnostic(problem).plain, file=sys.stderr)


class Compiler:
    def __init__(self, name: str, words: tuple[str, ...]) -> None:
        self._name = name
        self._request = request = read_flags(words, NVCC if name == "nvcc" else HOST)
        self._device = load_device(default_device())
        self._announced: set[str] = set()
        self._inputs = [self._gather(path, language) or path for path, language in request.inputs]
        self._gathered = [each for each in self._inputs if isinstance(each, Gathered)]
        self._units = [each.unit for each in self._gathered]
        variant = Variant(targets.native_target(), self._device.compute_capability)
        self._variant = builder.salted(variant, self._gathered)

    def run(self) -> int:
        request = self._request
        if request.goal in ("version", "help") or (request.verbose and not self._inputs):
            print(banners.help_of(self._name) if request.goal == "help" else banners.version_of(self._name))
            return 0
        if not (self._inputs or request.libraries):
            raise Refusal(
                Problem(Kind.BAD_OPTION, f"{self._name} was given no file.", "Name a source file or an object.")
            )
        if os.path.splitext(request.output)[1].lower() in (*LANGUAGES, ".h", ".cuh", ".hpp", ".py"):
            message = f"-o takes the name of a file to write, and {request.output} is a program's."
            raise Refusal(Problem(Kind.CANNOT_WRITE, message, "Put a name of its own after -o."))
        if request.verbose and self._name == "nvcc":
            print(banners.steps(folders.toolkit(), self._device.compute_capability), file=sys.stderr)
        goals: dict[Goal, Callable[[], int | None]] = {
            "executable": self._make_executable,
            "object": self._make_objects,
            "library": self._make_library,
            "device link": lambda: self._write(self._output("a_dlink.o"), object_line(Object(FORMAT, None))),
            "dependencies": self._list_dependencies,
            "preprocessed": self._preprocess,
        }
        with builder.explained(self._units, tell):
            return goals[request.goal]() or 0

    def _gather(self, path: str, named: str) -> Gathered | None:
        """None for an object or a library. nvcc's `-x` holds for every source, and gcc's for those after it."""
        suffix = os.path.splitext(path)[1].lower()
        if suffix in linking.BUILT_SUFFIXES:
            return None
        language = SPELLINGS.get(self._request.language if self._name == "nvcc" else named) or LANGUAGES.get(suffix)
        if language == "c" and self._name == "g++" and not named:
            language = "c++"
        if language is None:
            return None
        source = Source("stdin", sys.stdin.read()) if path == "-" else read_source(path)
        return Gathered(source, self._request.options, language)

    def _compile(self) -> list[tuple[Object, Path]]:
        """Each unit's object, and its assembly."""
        for doubt in (doubt for each in self._gathered for doubt in each.doubts()):  # It may be why compiling fails.
            tell(doubt)
        outputs = compile_units(self._units, self._variant)
        for remark in builder.remarks_on(self._units, outputs):
            tell(remark)
        if self._request.shows_resources:
            from gputui.languages.cuda_c.compilers.resources import ptxas_lines  # It loads LLVM.

            print(*ptxas_lines(builder.device_modules(self._units, outputs), self._device), sep="\n", file=sys.stderr)
        return [
            (linking.object_of(unit, sides), sides["host"].file)
            for unit, sides in zip(self._units, outputs, strict=True)
        ]

    def _make_objects(self) -> None:
        if self._request.output and len(self._units) > 1:
            raise Refusal(Problem(Kind.BAD_OPTION, "-c with -o takes one source file.", "Leave -o out."))
        for unit, code in zip(self._units, self._object_files(), strict=True):
            output = self._output(f"{Path(unit.path).stem}.o")
            self._write(output, code)
            if self._request.lists_dependencies:
                rule = make_rule(unit, self._request.dependency_target or str(output), self._request.phony_headers)
                self._write(Path(self._request.dependency_file or output.with_suffix(".d")), os.fsencode(rule))

    def _object_files(self) -> list[bytes]:
        compiled = self._compile()
        with cache.draft() as scratch:
            files = linking.assembled([assembly for _, assembly in compiled], self._variant.target, scratch)
            return [file.read_bytes() + object_line(each) for (each, _), file in zip(compiled, files, strict=True)]

    def _make_library(self) -> None:
        """A shared library is an archive too, which goes into the executable."""
        given = [Path(each).read_bytes() for each in self._inputs if isinstance(each, str) and linking.objects_in(each)]
        self._write(self._output("a.a"), linking.archive([*self._object_files(), *given]))

    def _make_executable(self) -> int:
        request, compiled = self._request, iter(self._compile())
        inputs = [each if isinstance(each, str) else next(compiled)[0] for each in self._inputs]
        objects = linking.chosen_objects(inputs, request.libraries, request.library_folders)
        output = self._output("a.exe" if WINDOWS else "a.out")
        output = output.with_suffix(".exe") if WINDOWS and not output.suffix else output
        self._write(output, linking.executable(objects, self._variant, tell, self._show), executable=True)
        arguments = shlex.split(request.run_arguments.replace(",", " "))
        return subprocess.call([output.absolute(), *arguments]) if request.runs else 0

    def _list_dependencies(self) -> None:
        request = self._request
        targets_ = (
            request.dependency_target or os.path.join(request.output_folder, f"{Path(unit.path).stem}.o")
            for unit in self._units
        )
        rules = (
            make_rule(unit, target, request.phony_headers) for unit, target in zip(self._units, targets_, strict=True)
        )
        self._print(os.fsencode("".join(rules)), request.dependency_file or request.output)

    def _preprocess(self) -> None:
        for unit in self._units:
            with cache.draft() as scratch:
                command = [*command_for(unit, "host", self._variant, scratch), "-E", "-o", scratch / "text"]
                [(failed, log)] = zig.run(command, scratch=scratch)
                if failed:
                    raise CompileFailure([log])
                self._print((scratch / "text").read_bytes(), self._request.output)

    def _print(self, text: bytes, path: str) -> None:
        if path:
            self._write(Path(path), text)
        else:
            sys.stdout.buffer.write(text)

    def _output(self, usual: str) -> Path:
        return Path(self._request.output or os.path.join(self._request.output_folder, usual))

    def _write(self, path: Path, data: bytes, executable: bool = False) -> None:
        write_atomically(path, [data], durable=False)
        if executable and path.is_file():
            path.chmod(path.stat().st_mode | (path.stat().st_mode & 0o444) >> 2)

    def _show(self, progress: Progress) -> None:
        if progress.kernel not in self._announced:
            self._announced.add(progress.kernel)
            print(f"gputui: {progress.kernel}...", file=sys.stderr)
