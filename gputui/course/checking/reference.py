"""The modelled times of a lesson's own programs, which a learner's is set beside. Each is run once, and remembered."""

import threading
from contextlib import suppress
from functools import cache

import msgspec

from gputui import folders
from gputui.course.checking.examination import Examination, examine
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.format import Language, Lesson
from gputui.course.format.files import COURSE_FILE, damaged
from gputui.course.format.lesson import NAIVE
from gputui.course.format.measures import TIMES
from gputui.course.format.versions import digest, installed_versions
from gputui.files.atomic import write_atomically
from gputui.files.source import Source, read_source
from gputui.problem import Refusal

_versions = cache(installed_versions)


def time_in(lesson: Lesson, examination: Examination) -> float | None:
    """Microseconds, or None unless the program ran to its end with the right results."""
    evidence = examination.evidence
    is_right = not (evidence.failure or evidence.difference)
    return TIMES[lesson.timed](evidence.profile) if evidence.profile and is_right else None


def time_before(lesson: Lesson, language: Language, seed: int, cancel: threading.Event | None = None) -> float | None:
    """That of the naive answer or of the starter, if there is one that gives right results."""
    role = NAIVE if lesson.program(NAIVE, language).is_file() else "starter"
    return time_of(role, lesson, language, seed, cancel) if lesson.entry else None


def time_of(
    role: str,
    lesson: Lesson,
    language: Language,
    seed: int,
    cancel: threading.Event | None = None,
    known: tuple[Source, float] | None = None,
) -> float | None:
    """`known` is a program that has just been timed, and may be this very one."""
    if not (file := lesson.program(role, language)).is_file() and role == "solution" and language in lesson.solution_us:
        return lesson.solution_us[language]
    source = read_source(str(file), COURSE_FILE) if file.is_file() else None
    us = _remembered(lesson, source, seed, cancel, known) if source else None
    if not us and role == "solution" and not (cancel and cancel.is_set()):
        raise damaged(file, "the lesson's times are set against this program's, and it is missing or fails")
    return us


def _remembered(
    lesson: Lesson, source: Source, seed: int, cancel: threading.Event | None, known: tuple[Source, float] | None
) -> float | None:
    cases = read_source(str(lesson.file("cases.py")), COURSE_FILE).text if lesson.entry else ""
    terms = _versions(), lesson.entry, lesson.timed, lesson.gpu(), cases, str(seed), source.text
    path = folders.cache() / "times" / digest([msgspec.json.encode(terms)])[:32]
    with suppress(OSError, msgspec.DecodeError):
        remembered: float | None = msgspec.json.decode(path.read_bytes(), type=float | None)
        return remembered
    us: float | None
    if known and known[0].text == source.text:
        us = known[1]
    else:
        examination = examine(lesson, source, seed, ProcessLimits(), cancel, timing=True)
        if (us := time_in(lesson, examination)) is None and examination.outcome not in ("checked", "crashed"):
            return None  # It may do better another time.
    with suppress(OSError, Refusal):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, [msgspec.json.encode(us)], durable=False)
    return us
