import shutil

import pytest
from msgspec.structs import replace

from gputui.course.authoring.proof import prove
from gputui.course.format import BUILT_IN, load_course, load_lesson
from gputui.course.format.lesson import NAIVE

COURSE = load_course()
BEYOND_NUMBA = {"graphs", "device-launches", "tensor-cores"}
each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.id)


def test_every_folder_is_in_the_course():
    assert {path.parent.name for path in BUILT_IN.glob("*/lesson.toml")} == {each.id for each in COURSE.lessons}


@each_lesson
def test_a_lesson_has_all_its_parts(lesson):
    assert lesson.languages == (["cuda"] if lesson.id in BEYOND_NUMBA else ["python", "cuda"])
    assert all((lesson.hints, lesson.takeaway, lesson.chapter))
    if lesson.medals:
        assert lesson.entry.hidden_sizes and all(lesson.program(NAIVE, each).is_file() for each in lesson.languages)
    else:
        assert lesson.prediction and "shortcut" in lesson.wrong
    for language in lesson.languages:
        assert "TODO" in lesson.program("starter", language).read_text(encoding="utf-8")
        assert "<!--" not in lesson.text(language)
    assert list(prove(COURSE, [lesson], only="no program")) == []


@each_lesson
def test_no_ratio_is_perfect_for_want_of_requests(lesson):
    ratios = [goal for goal in lesson.goals if "_per_" in getattr(goal, "measure", "")]
    assert [goal.id for goal in ratios if not goal.at_least] == []


@pytest.mark.slow
@each_lesson
def test_a_lesson_is_proved(lesson):
    proofs = list(prove(COURSE, [lesson]))
    assert len(proofs) >= 3
    assert [(each.file, each.warning or each.detail) for each in proofs if each.warning or not each.ok] == []


def test_a_proof_finds_what_is_wrong_with_a_lesson(tmp_path):
    folder = shutil.copytree(BUILT_IN / "vector-add", tmp_path / "add", ignore=shutil.ignore_patterns("*.cu", "acc*"))
    shutil.copy(folder / "solution.py", folder / "starter.py")
    lesson = replace(load_lesson(folder), wrong={"first-only": "shared-out", "absent": "clean"})
    assert {each.file: each.ok for each in prove(COURSE, [lesson])} == {
        "solution.py": True,
        "starter.py": False,
        "wrong/absent": False,
        "wrong/first-only.py": False,
    }
