"""A course's files as plain values. docs/course-format.md is the reference."""

from gputui.course.format.course import BUILT_IN, FORMAT, Course, Lesson, Prediction, damaged, load_course, load_lesson
from gputui.course.format.goals import SUFFIXES, Language

__all__ = [
    "BUILT_IN",
    "FORMAT",
    "SUFFIXES",
    "Course",
    "Language",
    "Lesson",
    "Prediction",
    "damaged",
    "load_course",
    "load_lesson",
]
