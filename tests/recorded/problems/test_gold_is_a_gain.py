"""What a real GPU made of each problem's two answers. `record_answers.py` recorded it."""

import json
from pathlib import Path

import pytest

from gputui.course.format import SUFFIXES, load_course

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_text(encoding="utf-8"))["us"]
PROBLEMS = [lesson for lesson in load_course().lessons if lesson.medals]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda lesson: lesson.id)
def test_even_the_slowest_gold_beats_the_naive_answer(problem):
    for suffix in SUFFIXES.values():
        solution, naive = (RECORDED[f"{problem.id}/{role}{suffix}"] for role in ("solution", "solution-naive"))
        assert solution * problem.medals.gold < naive
