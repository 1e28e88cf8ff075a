"""Copies a course for its students, who must not get the answers, the private seed or the hidden cases."""

import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

import tomli_w

from gputui.course.format import Course, Lesson
from gputui.course.grading.versions import files_in
from gputui.files.encoding import detect_encoding
from gputui.problem import Problem, Refusal

File = tuple[str, bytes]
"""A path inside a folder, with forward slashes, and the contents."""

PRIVATE_NAME = re.compile(r"(?<![a-z])(solution|wrong|hidden)")
PRIVATE_KEYS = {"course.toml": ("seed",), "lesson.toml": ("wrong", "entry.hidden_sizes")}
BACKUPS = ("~", "#", ".bak", ".orig", ".old", ".swp")


def export_course(course: Course, folder: Path) -> int:
    """Returns the number of files."""
    return create_folder(folder, list(course_files(course, for_students=True)))


def course_files(course: Course, for_students: bool) -> Iterator[File]:
    """`course.toml` and the lessons that it lists. A grader needs no solutions either."""
    try:
        paths = [course.folder / "course.toml"]
        paths += [path for lesson in course.lessons for path in files_in(lesson.folder) if _shared(path, lesson.folder)]
        paths += [path for lesson in course.lessons if (path := _device_file(course, lesson))]
        for path in dict.fromkeys(Path(os.path.abspath(path)) for path in paths):
            data = path.read_bytes()
            if for_students and path.name in PRIVATE_KEYS:
                data = _without(data, PRIVATE_KEYS[path.name])
            yield path.relative_to(os.path.abspath(course.folder)).as_posix(), data
    except OSError as error:
        message = f"{error.filename} cannot be read: {error.strerror}."
        raise Refusal(Problem("unreadable-file", message, "Check its permissions.")) from None


def create_folder(folder: Path, files: Iterable[File]) -> int:
    """Fills a new or empty folder, and on failure takes away only what it made. Returns the number of files."""
    made: list[Path] = []
    try:
        if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
            raise already_there(folder)
        for name, data in files:
            made.append(folder / name)
            made[-1].parent.mkdir(parents=True, exist_ok=True)
            made[-1].write_bytes(data)
    except OSError as error:
        for top in {folder / path.relative_to(folder).parts[0] for path in made}:
            if os.path.isdir(top):
                shutil.rmtree(top, ignore_errors=True)
            elif os.path.lexists(top):
                top.unlink()
        raise cannot_write(folder, error) from None
    return len(made)


def already_there(path: Path) -> Refusal:
    message = f"{path} already exists, and nothing is ever overwritten."
    return Refusal(Problem("cannot-write", message, "Choose a new name, or move that one away."))


def cannot_write(path: Path, error: OSError) -> Refusal:
    return Refusal(Problem("cannot-write", f"{path} cannot be written: {error.strerror}.", "Choose another place."))


def _device_file(course: Course, lesson: Lesson) -> Path | None:
    path = Path(os.path.abspath(lesson.folder / lesson.device))
    if path.is_file() and (os.path.isabs(lesson.device) or not path.is_relative_to(os.path.abspath(course.folder))):
        message = f"The lesson {lesson.id} names the device file {lesson.device}, which a copy would not find."
        raise Refusal(Problem("damaged-course", message, "Put it in the course's folder, and give a relative path."))
    return path if path.is_file() else None


def _shared(path: Path, lesson: Path) -> bool:
    """Goes by parts of names, so that `solution copy.py` and `lesson.toml.bak` stay behind too."""
    name = path.relative_to(lesson).as_posix().lower()
    is_copy_of_settings = name != "lesson.toml" and name.startswith("lesson") and ".toml" in name
    return not (is_copy_of_settings or name.endswith(BACKUPS) or PRIVATE_NAME.search(name))


def _without(data: bytes, keys: Iterable[str]) -> bytes:
    """Writes the TOML afresh, since a comment may hold a secret too."""
    settings = tomllib.loads(detect_encoding(data).decode(data))
    for key in keys:
        table, _, name = key.rpartition(".")
        (settings.get(table, {}) if table else settings).pop(name, None)
    return tomli_w.dumps(settings, multiline_strings=True).encode()
