"""One build, from a program's units to a cached library and its modules of IR."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import msgspec

from gputui.builds.footer import is_executable
from gputui.builds.gathering import Gathered
from gputui.builds.options import BuildOptions
from gputui.builds.stored import Unit, read_executable
from gputui.files.source import Source, read_source
from gputui.languages.cuda_c.shim.assembly import prepare
from gputui.languages.cuda_c.toolchain import cache, commands, device_link, failures, link, messages, targets, zig
from gputui.languages.cuda_c.toolchain.compiling import (
    CompileFailure,
    Output,
    Side,
    Variant,
    compile_units,
    fingerprint,
    key_of,
    sides_of,
)
from gputui.languages.cuda_c.toolchain.kernels import KernelInfo, kernels_in
from gputui.languages.cuda_c.toolchain.printf import printf_warnings
from gputui.languages.cuda_c.toolchain.sources import Sources
from gputui.problem import Problem, Refusal
from gputui.runtime.settings import Progress, Settings

Report = Callable[[Problem], None]
Show = Callable[[Progress], None]


class DeviceModule(msgspec.Struct, frozen=True):
    units: list[str]
    """The names under which host code registers what is in it."""
    ir: str
    """Unoptimised."""
    kernels: dict[str, KernelInfo]
    """By symbol."""
    options: BuildOptions


class Manifest(msgspec.Struct):
    """What is kept beside the library. It is a cache, not a stored format: other releases use other keys."""

    modules: list[DeviceModule]
    remarks: list[Problem]
    per_thread_stream: bool


class Build(msgspec.Struct, frozen=True):
    library: Path
    """Host code and the shim, as a shared library."""
    modules: list[DeviceModule]
    per_thread_stream: bool


def build(
    path: str | Path,
    source: str,
    settings: Settings,
    report: Report,
    show: Show = lambda progress: None,
    target: str | None = None,
) -> Build:
    """`source` need not be what `path` holds. Of several errors, all but the last are reported, and that is raised."""
    variant = Variant(target or targets.native_target(), settings.device.compute_capability, settings.unoptimised)
    if is_executable(str(path)):
        return build_units(read_executable(str(path)), variant, report, show, with_remarks=False)
    further = {os.path.abspath(file): file for file in settings.build.further_files}
    further.pop(os.path.abspath(path), None)
    options = msgspec.structs.replace(settings.build, relocatable=True) if further else settings.build
    gathered = [Gathered(each, options) for each in (Source(str(path), source), *map(read_source, further.values()))]
    for doubt in dict.fromkeys(doubt for each in gathered for doubt in each.doubts()):
        report(doubt)
    return build_units([each.unit for each in gathered], salted(variant, gathered), report, show)


def build_device_code(gathered: Gathered, settings: Settings, report: Report) -> DeviceModule:
    """For kernels that have no host code of their own, as NVRTC takes them."""
    variant = Variant(targets.native_target(), settings.device.compute_capability, settings.unoptimised)
    units = [gathered.unit]
    with explained(units, report):
        outputs = compile_units(units, salted(variant, [gathered]), only="device")
    for remark in remarks_on(units, outputs):
        report(remark)
    ir = outputs[0]["device"].text()
    return DeviceModule([], ir, kernels_in(ir), gathered.unit.options)


def salted(variant: Variant, gathered: Sequence[Gathered]) -> Variant:
    return variant if all(each.is_complete for each in gathered) else variant._replace(salt=os.urandom(16))


def build_units(
    units: Sequence[Unit], variant: Variant, report: Report, show: Show, with_remarks: bool = True
) -> Build:
    with explained(units, report):
        key = cache.key_of("program", [key_of(unit, side, variant) for unit in units for side in sides_of(unit)])
        if not (entry := cache.find(key)):
            with cache.draft() as folder:
                manifest = _make(units, variant, folder / targets.library_name(variant.target), report, show)
                (folder / "manifest").write_bytes(msgspec.json.encode(manifest))
                entry = cache.keep(folder, key)
        manifest = msgspec.json.decode((entry / "manifest").read_bytes(), type=Manifest)
    for remark in manifest.remarks if with_remarks else ():
        report(remark)
    return Build(entry / targets.library_name(variant.target), manifest.modules, manifest.per_thread_stream)


@contextmanager
def explained(units: Sequence[Unit], report: Report) -> Iterator[None]:
    try:
        yield
    except CompileFailure as failure:
        refuse(messages.compile_errors(failure.logs, Sources(units)), report)
    except device_link.Clash as clash:
        refuse(messages.link_errors(str(clash), Sources(units)), report)
    except OSError as error:
        raise Refusal(failures.broken(str(error))) from None


def remarks_on(units: Sequence[Unit], outputs: Sequence[dict[Side, Output]]) -> list[Problem]:
    logs = [output.log for sides in outputs for output in sides.values()]
    formats = (warning for sides in outputs if "device" in sides for warning in printf_warnings(sides["device"].text()))
    return [*messages.remarks(logs, Sources(units)), *dict.fromkeys(formats)]


def host_objects(units: Sequence[Unit], hosts: Sequence[Output], target: str) -> list[Path]:
    """Each unit's assembly, tied to the shim."""
    keys = [cache.key_of("object", output.key, number) for number, output in enumerate(hosts)]
    entries = list(map(cache.find, keys))
    with cache.draft() as scratch:
        folders = {number: scratch / str(number) for number, entry in enumerate(entries) if not entry}
        for number, folder in folders.items():
            folder.mkdir()
            text = prepare(hosts[number].text(), number, shares_variables=units[number].options.relocatable)
            folder.with_suffix(".s").write_text(text, encoding="utf-8", errors="surrogateescape")
        assembler = commands.assembler(target)
        steps: list[zig.Command] = [
            [*assembler, each.with_suffix(".s"), "-o", each / "unit.o"] for each in folders.values()
        ]
        zig.run_ours(*steps, scratch=scratch)
        return [(entry or cache.keep(folders[number], keys[number])) / "unit.o" for number, entry in enumerate(entries)]


def _make(units: Sequence[Unit], variant: Variant, library: Path, report: Report, show: Show) -> Manifest:
    sources, outputs = Sources(units), compile_units(units, variant)
    modules = device_modules(units, outputs)
    if problems := messages.undefined_on_device([each.ir for each in modules], sources):
        refuse(problems, report)
    hosts = [sides["host"] for sides in outputs]
    if not any(re.search(r"(?m)^_?main:", each.text()) for each in hosts):
        raise Refusal(messages.no_main(sources))
    shim, small_runtime = link.our_objects(variant.target, fingerprint())
    objects = [*host_objects(units, hosts, variant.target), *shim]
    if (linked := link.link(objects, small_runtime, library, variant.target, show)).failed:
        refuse(messages.link_errors(linked.text, sources), report)
    by_macro = sources.places(r"#[ \t]*define[ \t]+CUDA_API_PER_THREAD_DEFAULT_STREAM") or any(
        define.startswith("CUDA_API_PER_THREAD_DEFAULT_STREAM") for unit in units for define in unit.options.defines
    )
    per_thread = bool(by_macro) or any(unit.options.per_thread_stream for unit in units)
    return Manifest(modules, remarks_on(units, outputs), per_thread)


def device_modules(units: Sequence[Unit], outputs: Sequence[dict[Side, Output]]) -> list[DeviceModule]:
    """One for each unit, unless they use one another's device code."""
    compiled = [(unit, sides) for unit, sides in zip(units, outputs, strict=True) if "device" in sides]
    irs = {sides["host"].key: sides["device"].text() for _, sides in compiled}
    declared = set().union(*map(device_link.declared_in, irs.values())) if len(irs) > 1 else set()
    if declared and any(declared & device_link.defined_in(ir) for ir in irs.values()):
        whole = device_link.linked(irs)
        return [DeviceModule(list(irs), whole, kernels_in(whole), compiled[0][0].options)]
    names = (sides["host"].key for _, sides in compiled)
    return [
        DeviceModule([name], irs[name], kernels_in(irs[name]), unit.options)
        for name, (unit, _) in zip(names, compiled, strict=True)
    ]


def refuse(problems: list[Problem], report: Report) -> NoReturn:
    for problem in problems[:-1]:
        report(problem)
    raise Refusal(problems[-1])
