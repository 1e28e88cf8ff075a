"""Copies a course for its students, who must not get the answers, the private seed or the hidden cases."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import tomli_w

from gputui.course.checking.reference import time_of
from gputui.course.format import Course, Lesson
from gputui.course.format.files import COURSE_FILE
from gputui.course.format.translation import is_translation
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
    return create_folder(folder, list(course_files(course, None)))


def course_files(course: Course, graders_seed: int | None, graded: Collection[str] = ()) -> Iterator[File]:
    """`course.toml` and the lessons that it lists. With a seed it is a grader's copy, which has no solutions either."""
    try:
        in_use = (each for each in course.lessons if graders_seed is None or each.id in graded)
        timed = {Path(os.path.abspath(each.file("lesson.toml"))): each for each in in_use if each.needs_solution_time}
        paths = [in_any_case(course.folder / "course.toml"), *filter(is_translation, sorted(course.folder.iterdir()))]
        paths += [path for lesson in course.lessons for path in files_in(lesson.folder) if _shared(path, lesson.folder)]
        named = ((lesson, device) for lesson in course.lessons for device in (lesson.device, *lesson.other_devices))
        paths += [path for lesson, device in named if (path := _device_file(course, lesson, device))]
        for path in dict.fromkeys(Path(os.path.abspath(path)) for path in paths):
            private = PRIVATE_KEYS.get(path.name.lower(), ()) if graders_seed is None else ()
            times = _solution_times(timed[path], graders_seed or 0) if path in timed else {}
            data = _rewritten(path, private, times) if private or times else path.read_bytes()
            yield path.relative_to(os.path.abspath(course.folder)).as_posix(), data
    except OSError as error:
        message = f"{error.filename} cannot be read: {error.strerror}."
        raise Refusal(Problem(Kind.UNREADABLE_FILE, message, "Check its permissions.")) from None


def _device_file(course: Course, lesson: Lesson, device: str) -> Path | None:
    path = Path(os.path.abspath(lesson.file(device)))
    if path.is_file() and (os.path.isabs(device) or not path.is_relative_to(os.path.abspath(course.folder))):
        message = f"The lesson {lesson.id} names the device file {device}, which a copy would not find."
        raise Refusal(Problem(Kind.DAMAGED_COURSE, message, "Put it in the course's folder, and give a relative path."))
    return path if path.is_file() else None


def _shared(path: Path, lesson: Path) -> bool:
    """Goes by parts of names, so that `solution copy.py` and `lesson.toml.bak` stay behind too."""
    name = path.relative_to(lesson).as_posix().lower()
    is_copy_of_settings = name != "lesson.toml" and name.startswith("lesson") and ".toml" in name
    if is_copy_of_settings and is_translation(path):
        return True
    return not (is_copy_of_settings or name.endswith(BACKUPS) or PRIVATE_NAME.search(name))


def _solution_times(lesson: Lesson, seed: int) -> dict[str, object]:
    return {"solution_us": {language: time_of("solution", lesson, language, seed) for language in lesson.languages}}


def _rewritten(path: Path, without: Iterable[str], added: dict[str, Any]) -> bytes:
    """Writes the TOML afresh, since a comment may hold a secret too."""
    settings = read_toml(path, COURSE_FILE) | added
    for key in without:
        table, _, name = key.rpartition(".")
        (settings.get(table, {}) if table else settings).pop(name, None)
    return tomli_w.dumps(settings, multiline_strings=True).encode()
