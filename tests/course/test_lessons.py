import shutil

import pytest
from msgspec.structs import replace

from gputui.course.authoring.proof import prove
from gputui.course.format import BUILT_IN, load_course, load_lesson

COURSE = load_course()
each_lesson = pytest.mark.parametrize("lesson", COURSE.lessons, ids=lambda lesson: lesson.id)


def test_every_folder_is_in_the_course():
    assert {path.parent.name for path in BUILT_IN.glob("*/lesson.toml")} == {each.id for each in COURSE.lessons}


@each_lesson
def test_a_lesson_has_all_its_parts(lesson):
    assert lesson.languages == ["python", "cuda"]
    assert all((lesson.prediction, lesson.hints, lesson.takeaway, lesson.chapter, lesson.wrong))
    for language in lesson.languages:
        assert "TODO" in lesson.program("starter", language).read_text(encoding="utf-8")
        assert "<!--" not in lesson.text(language)
    assert list(prove(COURSE, [lesson], only="no program")) == []


@pytest.mark.slow
@each_lesson
def test_a_lesson_is_proved(lesson):
    proofs = list(prove(COURSE, [lesson]))
    assert len(proofs) >= 5
    assert [(each.file, each.detail) for each in proofs if not each.ok] == []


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
