"""Copies a course for its students, who must not get the answers, the private seed or the hidden cases."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import tomli_w

from gputui.course.format import Course, Lesson
from gputui.course.format.files import COURSE_FILE
from gputui.files.reading import in_any_case
from gputui.files.stored import read_toml
from gputui.files.trees import File, create_folder, files_in
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

PRIVATE_NAME = re.compile(r"(?<![a-z])(solution|wrong|hidden)")
PRIVATE_KEYS = {"course.toml": ("seed",), "lesson.toml": ("wrong", "entry.hidden_sizes")}
BACKUPS = ("~", "#", ".bak", ".orig", ".old", ".swp")


def export_course(course: Course, folder: Path) -> int:
    """Returns the number of files."""
    return create_folder(folder, list(course_files(course, for_students=True)))


def course_files(course: Course, for_students: bool) -> Iterator[File]:
    """`course.toml` and the lessons that it lists. A grader needs no solutions either."""
    try:
        paths = [in_any_case(course.folder / "course.toml")]
        paths += [path for lesson in course.lessons for path in files_in(lesson.folder) if _shared(path, lesson.folder)]
        paths += [path for lesson in course.lessons if (path := _device_file(course, lesson))]
        for path in dict.fromkeys(Path(os.path.abspath(path)) for path in paths):
            private = PRIVATE_KEYS.get(path.name.lower()) if for_students else None
            data = _without(path, private) if private else path.read_bytes()
            yield path.relative_to(os.path.abspath(course.folder)).as_posix(), data
    except OSError as error:
        message = f"{error.filename} cannot be read: {error.strerror}."
        raise Refusal(Problem(Kind.UNREADABLE_FILE, message, "Check its permissions.")) from None


def _device_file(course: Course, lesson: Lesson) -> Path | None:
    path = Path(os.path.abspath(lesson.file(lesson.device)))
    if path.is_file() and (os.path.isabs(lesson.device) or not path.is_relative_to(os.path.abspath(course.folder))):
        message = f"The lesson {lesson.id} names the device file {lesson.device}, which a copy would not find."
        raise Refusal(Problem(Kind.DAMAGED_COURSE, message, "Put it in the course's folder, and give a relative path."))
    return path if path.is_file() else None


def _shared(path: Path, lesson: Path) -> bool:
    """Goes by parts of names, so that `solution copy.py` and `lesson.toml.bak` stay behind too."""
    name = path.relative_to(lesson).as_posix().lower()
    is_copy_of_settings = name != "lesson.toml" and name.startswith("lesson") and ".toml" in name
    return not (is_copy_of_settings or name.endswith(BACKUPS) or PRIVATE_NAME.search(name))


def _without(path: Path, keys: Iterable[str]) -> bytes:
    """Writes the TOML afresh, since a comment may hold a secret too."""
    settings = read_toml(path, COURSE_FILE)
    for key in keys:
        table, _, name = key.rpartition(".")
        (settings.get(table, {}) if table else settings).pop(name, None)
    return tomli_w.dumps(settings, multiline_strings=True).encode()
