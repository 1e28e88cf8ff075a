"""A course's files as plain values. docs/course-format.md is the reference."""

from gputui.course.format.course import BUILT_IN, FORMAT, Course, load_course
from gputui.course.format.goals import SUFFIXES, Language
from gputui.course.format.lesson import Lesson, Prediction, load_lesson

__all__ = ["BUILT_IN", "FORMAT", "SUFFIXES", "Course", "Language", "Lesson", "Prediction", "load_course", "load_lesson"]
