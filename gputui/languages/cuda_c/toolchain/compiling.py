"""Compiles units. Each side of each unit is cached alone, so that an edit rebuilds one file."""

import functools
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from gputui.builds.stored import Unit
from gputui.languages.cuda_c.toolchain import cache, cccl, commands, failures, link, zig
from gputui.languages.cuda_c.toolchain.device_launches import with_named_children
from gputui.languages.cuda_c.toolchain.sources import write_overlay

Side = Literal["host", "device"]


class Variant(NamedTuple):
    """What a build depends on besides its units."""

    target: str
    compute_capability: tuple[int, int]
    unoptimised: bool = False
    salt: bytes = b""
    """Differs on each run, for units that may read files that are not among theirs."""


class Output(NamedTuple):
    key: str
    file: Path
    """Assembly for the host, and IR for the device."""
    log: str

    def text(self) -> str:
        return self.file.read_text(encoding="utf-8", errors="surrogateescape")


class CompileFailure(Exception):
    def __init__(self, logs: list[str]) -> None:
        self.logs = logs


def sides_of(unit: Unit) -> tuple[Side, ...]:
    return ("host", "device") if unit.language == "cuda" else ("host",)


def key_of(unit: Unit, side: Side, variant: Variant) -> str:
    """Names go in too, since `__FILE__` and the line tables hold them."""
    for_device = unit.options.architecture_for(variant.compute_capability), variant.unoptimised
    contents = msgspec.structs.astuple(unit)
    tuned = commands.uses_cccl(unit) and (for_device[0], cccl.folder())
    return cache.key_of(
        fingerprint(), contents, variant.target, variant.salt, side, side == "device" and for_device, tuned
    )


def compile_units(units: Sequence[Unit], variant: Variant, only: Side | None = None) -> list[dict[Side, Output]]:
    keys = [{side: key_of(unit, side, variant) for side in ((only,) if only else sides_of(unit))} for unit in units]
    entries = {key: cache.find(key) for sides in keys for key in sides.values()}
    with ExitStack() as stack:
        missing = [
            (unit, side, sides, stack.enter_context(cache.draft()), stack.enter_context(cache.draft()))
            for unit, sides in zip(units, keys, strict=True)
            for side in sides
            if not entries[sides[side]]
        ]
        steps = [
            [*command_for(unit, side, variant, scratch, sides.get("host", "")), "-o", folder / "code"]
            for unit, side, sides, folder, scratch in missing
        ]
        outcomes = _run(steps, missing[0][-1]) if missing else []
        for (_, side, sides, folder, _), (failed, log) in zip(missing, outcomes, strict=True):
            if not failed:
                if side == "device":
                    _finish_ir(folder / "code")
                (folder / "log").write_text(log, encoding="utf-8")
                entries[sides[side]] = cache.keep(folder, sides[side])
    if logs := [log for failed, log in outcomes if failed]:
        raise CompileFailure(logs)
    return [dict(_outputs(sides, entries)) for sides in keys]


def _run(steps: list[list[str | Path]], scratch: Path) -> list[tuple[bool, str]]:
    outcomes: list[tuple[bool, str]] = list(zig.run(*steps, scratch=scratch, tick=failures.hold_to_limits))
    mended = {
        index: [*steps[index], *flags]
        for index, (failed, log) in enumerate(outcomes)
        if failed and (flags := [each for each in commands.second_try(log) if each not in steps[index]])
    }
    for index, outcome in zip(mended, _run(list(mended.values()), scratch) if mended else [], strict=True):
        outcomes[index] = outcome
    return outcomes


def _finish_ir(file: Path) -> None:
    ir = with_named_children(file.read_text(encoding="utf-8", errors="surrogateescape"))
    if " asm " in ir:
        from gputui.languages.cuda_c.ptx import without_ptx  # Loaded late: most builds never need it.

        ir = without_ptx(ir)
    file.write_text(ir, encoding="utf-8", errors="surrogateescape")


def _outputs(keys: dict[Side, str], entries: dict[str, Path | None]) -> Iterator[tuple[Side, Output]]:
    for side, key in keys.items():
        entry = entries[key]
        assert entry
        yield side, Output(key, entry / "code", (entry / "log").read_text(encoding="utf-8"))


def command_for(unit: Unit, side: Side, variant: Variant, scratch: Path, name: str = "") -> list[str | Path]:
    """The host's code registers its kernels under `name`."""
    (defines := scratch / "defines.h").write_text(commands.late_defines(unit), encoding="utf-8", errors="replace")
    if side == "device":
        flags = commands.device_side(unit, variant.target, variant.compute_capability, variant.unoptimised)
    elif unit.language == "cuda":
        (scratch / "name").write_bytes(name.encode() + b"\0")
        flags = commands.host_side(unit, variant.target, variant.compute_capability, scratch / "name")
    else:
        flags = commands.plain(unit, variant.target)
    users: list[str | Path] = ["-ivfsoverlay", write_overlay(unit, scratch), "-include", defines]
    users += [word for file in unit.options.forced_includes for word in ("-include", file)]
    users += [word for folder in unit.options.include_folders for word in ("-I", folder)]
    if not os.path.isabs(unit.path):
        users.append(f"-fmacro-prefix-map={os.path.join(unit.folder, '')}=")
    return [*flags, *users, _main_file(os.path.join(unit.folder, unit.path), scratch)]


def _main_file(path: str, scratch: Path) -> str | Path:
    """clang looks for its input before it reads the overlay, so one that is not on the disk is included instead."""
    if os.path.isfile(path):
        return path
    (scratch / "unsaved.cu").write_bytes(os.fsencode(f"#include <{path}>\n" if '"' in path else f'#include "{path}"\n'))
    return scratch / "unsaved.cu"


@functools.cache
def fingerprint() -> str:
    """Of the compiler, and of all our files that a build depends on."""
    folders = (commands.INCLUDE, link.SHIM, Path(__file__).parent, commands.FRONT_END / "ptx")
    files = sorted(file for folder in folders for file in folder.rglob("*.*") if file.suffix != ".pyc")
    return cache.key_of(zig.identity(), [(str(file), file.read_bytes()) for file in files if file.is_file()])
