"""One build, from the program's text to a cached library and IR."""

import functools
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import msgspec

from gputui.languages.cuda_c.shim.assembly import prepare
from gputui.languages.cuda_c.toolchain import cache, commands, failures, link, messages, targets, unsupported, zig
from gputui.languages.cuda_c.toolchain.kernels import KernelInfo, read_module
from gputui.languages.cuda_c.toolchain.printf import printf_warnings
from gputui.languages.cuda_c.toolchain.sources import Sources, host_language
from gputui.problem import Problem, Refusal
from gputui.runtime.settings import Progress, Settings

Report = Callable[[Problem], None]
PRINTS_LONG_DOUBLE = re.compile(r"%[-+#\d.*]*L[aefgAEFG]")


class Build(msgspec.Struct, frozen=True):
    library: Path
    """Host code and the shim, as a shared library."""
    device_ir: str
    """Unoptimised."""
    kernels: dict[str, KernelInfo]
    """The kernels, by symbol."""


class Manifest(msgspec.Struct):
    """What is kept beside the library. It is a cache, not a stored format: other releases use other keys."""

    device_ir: str
    kernels: dict[str, KernelInfo]
    remarks: list[Problem]


def build(
    path: str | Path,
    source: str,
    settings: Settings,
    report: Report,
    show: Callable[[Progress], None] = lambda progress: None,
    target: str | None = None,
) -> Build:
    """`source` need not be what `path` holds. Of several errors, all but the last are reported, and that is raised."""
    target = target or targets.native_target()
    try:
        sources = Sources(str(path), source, settings.build)
        for doubt in sources.doubts():
            report(doubt)
        key = _key(sources, settings, target)
        if not (found := _load(key, target)):
            with cache.draft() as folder, cache.draft() as scratch:
                library = folder / targets.library_name(target)
                manifest = _make(sources, settings, target, library, scratch, report, show)
                (folder / "manifest").write_bytes(msgspec.json.encode(manifest))
                found = cache.keep(folder, key) / library.name, manifest
    except OSError as error:
        raise Refusal(failures.broken(str(error))) from None
    library, manifest = found
    for remark in manifest.remarks:
        report(remark)
    return Build(library, manifest.device_ir, manifest.kernels)


def compile_units(sources: Sources, settings: Settings, target: str, scratch: Path) -> list[zig.CommandResult]:
    """Leaves `device.ll` and numbered assembly files in `scratch`."""
    defines = scratch / "defines.h"
    defines.write_text(commands.late_defines(settings.build.defines), encoding="utf-8", errors="replace")
    users: list[str | Path] = ["-ivfsoverlay", sources.write_overlay(scratch), "-include", defines]
    users += [word for folder in sources.include_folders for word in ("-I", _operand(folder))]
    early = commands.early_defines(settings.build.defines)
    if "windows" in target and any(map(PRINTS_LONG_DOUBLE.search, sources.texts().values())):
        early.append("-D__USE_MINGW_ANSI_STDIO=1")  # Microsoft's printf knows no 80-bit number, and MinGW's does.
    cuda: list[str | Path] = [*early, "-include", commands.MASTER_HEADER, *users, _main_file(sources.program, scratch)]
    steps: list[zig.Command] = [
        [*commands.host_side(target), *cuda, "-o", scratch / "0.s"],
        [*commands.device_side(target, settings), *cuda, "-o", scratch / "device.ll"],
    ]
    for number, file in enumerate(sources.further, 1):
        flags = commands.plain(host_language(file) or "c++", target)
        steps.append([*flags, *early, *users, _operand(file), "-o", scratch / f"{number}.s"])
    return zig.run(*steps, scratch=scratch, tick=failures.hold_to_limits)


def assemble(units: int, target: str, scratch: Path) -> list[Path]:
    files = [scratch / f"{unit}.s" for unit in range(units)]
    for unit, file in enumerate(files):
        text = file.read_text(encoding="utf-8", errors="surrogateescape")
        file.write_text(prepare(text, unit), encoding="utf-8", errors="surrogateescape")
    steps: list[zig.Command] = [[*commands.assembler(target), file, "-o", file.with_suffix(".o")] for file in files]
    zig.run_ours(*steps, scratch=scratch)
    return [file.with_suffix(".o") for file in files]


def _make(
    sources: Sources,
    settings: Settings,
    target: str,
    library: Path,
    scratch: Path,
    report: Report,
    show: Callable[[Progress], None],
) -> Manifest:
    outcomes = compile_units(sources, settings, target, scratch)
    if logs := [text for failed, text in outcomes if failed]:
        _refuse(messages.compile_errors(logs, sources), report)
    ir = (scratch / "device.ll").read_text(encoding="utf-8")
    kernels, undefined = read_module(ir)
    _check_whole(ir, undefined, sources)
    shim, small_runtime = link.our_objects(target, _fingerprint())
    objects = assemble(1 + len(sources.further), target, scratch)
    linked = link.link([*objects, *shim], small_runtime, library, target, show)
    if linked.failed:
        _refuse(messages.link_errors(linked.text, sources), report)
    remarks = messages.remarks([text for _, text in outcomes], sources)
    return Manifest(ir, kernels, [*remarks, *dict.fromkeys(printf_warnings(ir))])


def _check_whole(ir: str, undefined: list[str], sources: Sources) -> None:
    """Refuses before the program starts what would otherwise stop it half way."""
    if re.search(r'\bcall [^@\n]* asm (?:\w+ )*"[^"]', ir):
        raise Refusal(unsupported.refusal_of(unsupported.INLINE_PTX, sources.places(r"\b(?:__)?asm(?:__)?\b")))
    for name in undefined:
        if name.isidentifier() and (places := sources.places(rf"\b__(?:device|constant)__\b[^;{{}}()=]*\b{name}\b")):
            detail = f"{name} is declared here but not defined."
            raise Refusal(unsupported.refusal_of(unsupported.SEPARATE_DEVICE_CODE, places, detail))
    if not sources.places(r"main\b") and sources.complete:
        raise Refusal(messages.no_main(sources))


def _refuse(problems: list[Problem], report: Report) -> NoReturn:
    for problem in problems[:-1]:
        report(problem)
    raise Refusal(problems[-1])


def _key(sources: Sources, settings: Settings, target: str) -> str:
    """Names go in too, since `__FILE__` and the line tables hold them."""
    contents = sources.texts() if sources.complete else os.urandom(16)
    how = settings.build, settings.unoptimised, settings.device.compute_capability, target
    return cache.key_of(_fingerprint(), os.getcwd(), sources.program, contents, how)


def _load(key: str, target: str) -> tuple[Path, Manifest] | None:
    if entry := cache.find(key):
        return entry / targets.library_name(target), msgspec.json.decode(
            (entry / "manifest").read_bytes(), type=Manifest
        )
    return None


@functools.cache
def _fingerprint() -> str:
    """Of the compiler, and of all our files that a build depends on."""
    folders = (commands.INCLUDE, link.SHIM, Path(__file__).parent)
    files = sorted(file for folder in folders for file in folder.rglob("*.*") if file.suffix != ".pyc")
    return cache.key_of(zig.identity(), [(str(file), file.read_bytes()) for file in files if file.is_file()])


def _main_file(program: str, scratch: Path) -> str | Path:
    """clang looks for its input before it reads the overlay, so a buffer that was never saved is included instead."""
    if os.path.isfile(program):
        return _operand(program)
    (scratch / "unsaved.cu").write_bytes(os.fsencode(f'#include "{os.path.abspath(program)}"\n'))
    return scratch / "unsaved.cu"


def _operand(path: str) -> str:
    """So that a name cannot be taken for an option."""
    return os.path.join(os.curdir, path) if path.startswith(("-", "@", "=")) else path
