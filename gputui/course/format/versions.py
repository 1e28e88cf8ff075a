"""What a grade depends on, besides the student's file."""

import hashlib
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from msgspec import Struct

from gputui.course.format.course import Course
from gputui.files.trees import files_in
from gputui.folders import PACKAGE
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

MODEL_FOLDERS = ("languages", "ir", "executor", "runtime", "device", "profile", "reports", "worker", "course")
"""From source to verdict. A compiler's choice moves a count as surely as a device's constant moves a time."""
COMPILERS = ("numba", "llvmlite")
LIBRARIES = (*COMPILERS, "numpy", "ziglang")


class Versions(Struct, frozen=True):
    gputui: str
    model: str
    """A digest, so that nobody has to remember to raise it."""
    libraries: dict[str, str]

    def __str__(self) -> str:
        return f"gputui {self.gputui}, model {self.model}"


def installed_versions(package: Path = PACKAGE) -> Versions:
    libraries = {name: version for name in LIBRARIES if (version := _version_of(name))}
    parts = [*(folder_digest(package / name) for name in MODEL_FOLDERS), *(libraries[name] for name in COMPILERS)]
    # The letter keeps a spreadsheet from reading a digest such as 12e45 as a number.
    return Versions(metadata.version("gputui"), "m" + digest(part.encode() for part in parts)[:12], libraries)


def check_pins(course: Course, versions: Versions) -> None:
    for name in ("gputui", "model"):
        pinned, installed = getattr(course.pins, name), getattr(versions, name)
        if pinned not in ("", installed):
            message = f"The course pins {name} {pinned}, and this is {name} {installed}, so grades might differ."
            advice = f'Install that version. Or run gputui course check, then set {name} = "{installed}" in [pins].'
            raise Refusal(Problem(Kind.PINNED_VERSION, message, advice))


def digest(parts: Iterable[bytes]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part).digest())
    return whole.hexdigest()


def files_digest(folder: Path, files: Iterable[Path]) -> str:
    """The same on every system, whichever line ends a checkout has."""

    def parts() -> Iterator[bytes]:
        for name in sorted(file.relative_to(folder).as_posix() for file in files):
            yield name.encode(errors="replace")
            yield (folder / name).read_bytes().replace(b"\r\n", b"\n")

    return digest(parts())


def folder_digest(folder: Path) -> str:
    return files_digest(folder, files_in(folder))


def _version_of(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None
