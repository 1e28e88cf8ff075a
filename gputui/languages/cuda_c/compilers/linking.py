"""Chooses the objects that a program needs, and makes an executable of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from gputui.builds.libraries import is_built_in
from gputui.builds.stored import FORMAT, Object, Unit, executable_ending, read_objects
from gputui.kinds import Kind
from gputui.languages.cuda_c.compilers.launcher import launcher
from gputui.languages.cuda_c.toolchain import builder, cache, commands, device_link, link, messages, unsupported, zig
from gputui.languages.cuda_c.toolchain.compiling import Output, Side, Variant, compile_units, fingerprint
from gputui.languages.cuda_c.toolchain.sources import Sources
from gputui.problem import Problem, Refusal

BUILT_SUFFIXES = (".o", ".obj", ".a", ".lib", ".so", ".dylib", ".dll")
ARCHIVE = b"!<arch>\n"
GLOBAL = re.compile(r"^\t\.(?:globl|comm|weak)\t([\w$.]+)", re.MULTILINE)
OPERANDS = re.compile(r"^\t(?:[a-z]\S*|\.quad|\.xword)\t([^#;\n]*)", re.MULTILINE)
LABEL = re.compile(r"^([\w$.]+):", re.MULTILINE)
SYMBOL = re.compile(r"(?<![\w%.])[A-Za-z_][\w$]*")


def object_of(unit: Unit, sides: dict[Side, Output]) -> Object:
    assembly = sides["host"].text()
    needed = set(SYMBOL.findall("\n".join(OPERANDS.findall(assembly)))) - set(LABEL.findall(assembly))
    defined = set(GLOBAL.findall(assembly))
    if "device" in sides:
        ir = sides["device"].text()
        needed, defined = needed | device_link.declared_in(ir), defined | device_link.defined_in(ir)
    return Object(FORMAT, unit, frozenset(defined), frozenset(needed))


def assembled(assemblies: Sequence[Path], target: str, scratch: Path) -> list[Path]:
    files = [scratch / f"{number}.o" for number in range(len(assemblies))]
    assembler = [*commands.assembler(target), "-x", "assembler"]
    steps: list[zig.Command] = [[*assembler, text, "-o", file] for text, file in zip(assemblies, files, strict=True)]
    zig.run_ours(*steps, scratch=scratch)
    return files


def archive(members: Sequence[bytes]) -> bytes:
    headed = (
        b"%-16s%-12d%-6d%-6d%-8d%-10d`\n%s%s"
        % (b"%d.o/" % number, 0, 0, 0, 644, len(data), data, b"\n" * (len(data) % 2))
        for number, data in enumerate(members)
    )
    return ARCHIVE + b"".join(headed)


def objects_in(path: str) -> list[Object]:
    if not (objects := read_objects(path)) and Path(path).read_bytes() != ARCHIVE:
        if os.path.splitext(path)[1].lower() not in BUILT_SUFFIXES:
            raise Refusal(
                Problem(
                    Kind.NOT_A_PROGRAM,
                    f"{path} is neither a source file nor an object.",
                    "Leave it out. A header needs only its #include.",
                )
            )
        advice = "Build it again from its source, inside gputui shell: make clean, then make."
        raise Refusal(Problem(Kind.LINK_ERROR, f"{path} was made by another compiler, so it cannot be linked.", advice))
    return objects


def chosen_objects(inputs: Sequence[Object | str], libraries: Sequence[str], folders: Sequence[str]) -> list[Object]:
    """All the objects, and the members of archives that they need, wherever those stand on the command line."""
    chosen: list[Object] = []
    members: list[Object] = []
    for each in (*inputs, *filter(None, (_find_library(name, folders) for name in libraries))):
        if isinstance(each, Object):
            chosen.append(each)
        elif not (
            each.endswith((".a", ".so", ".lib"))
            and is_built_in(Path(each).stem.removeprefix("lib"))
            and not read_objects(each)
        ):
            (chosen if each.endswith((".o", ".obj")) else members).extend(objects_in(each))
    while True:
        missing = {"main", "_main"}.union(*(each.needed for each in chosen)).difference(
            *(each.defined for each in chosen)
        )
        if not (member := next((each for each in members if each.defined & missing), None)):
            return chosen
        chosen.append(member)


def _find_library(name: str, folders: Sequence[str]) -> str | None:
    files = (
        (name[1:],) if name.startswith(":") else (f"lib{name}.a", f"lib{name}.so", f"lib{name}.dylib", f"{name}.lib")
    )
    found = next(filter(os.path.isfile, (os.path.join(folder, file) for folder in folders for file in files)), None)
    if found or is_built_in(name):
        return found
    if feature := unsupported.by_header(name.lower()) or unsupported.by_header(f"{name}/"):
        raise Refusal(unsupported.refusal_of(feature, (), f"The link asks for -l{name}."))
    advice = "If it is your own, build it inside gputui shell and name its folder with -L. If not, try leaving it out."
    raise Refusal(Problem(Kind.LINK_ERROR, f"gputui's toolkit has no library {name}, which -l{name} asks for.", advice))


def executable(objects: Sequence[Object], variant: Variant, report: builder.Report, show: builder.Show) -> bytes:
    """A program with no CUDA in it is an ordinary executable."""
    if not (units := [each.unit for each in objects if each.unit]):
        raise Refusal(Problem(Kind.NO_MAIN, "None of these files has a main function.", "Name the one that has."))
    calls = (name for each in objects for name in each.needed)
    if any(unit.language == "cuda" for unit in units) or any(
        re.match(r"_?(gputui_|cuda[A-Z])", name) for name in calls
    ):
        built = builder.build_units(units, variant, report, show, with_remarks=False)
        strings = built.library.read_bytes()  # CMake looks for strings in what it has built.
        return launcher(variant.target) + strings + executable_ending(units)
    with builder.explained(units, report), cache.draft() as scratch:
        files = assembled([sides["host"].file for sides in compile_units(units, variant)], variant.target, scratch)
        shim, small_runtime = link.our_objects(variant.target, fingerprint())
        files += [each for each in shim if each.name == "openmp.c.o"]
        if (linked := link.link(files, small_runtime, scratch / "app.exe", variant.target, show, shared=False)).failed:
            builder.refuse(messages.link_errors(linked.text, Sources(units)), report)
        return (scratch / "app.exe").read_bytes()
