import ast
import os
import re
import shutil
import string
import tomllib
from pathlib import Path

import pytest

from gputui.course.checking.judging import NOT_REACHED, WAITING
from gputui.course.format import BUILT_IN, labels, load_course, load_lesson
from gputui.course.format.lesson import MEDALS
from gputui.course.format.measures import MEASURES
from gputui.course.format.translation import stale_translations, translated
from gputui.course.learning.checklist import ENDINGS
from gputui.folders import PACKAGE

COURSE = load_course()
CHINESE = translated(COURSE, "zh_CN")
PHRASES = tomllib.loads(Path(labels.__file__).with_suffix(".zh.toml").read_text(encoding="utf-8"))
HAN = re.compile("[\u4e00-\u9fff]")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUILT_IN / "vector-add", tmp_path / "add")


def fields_of(phrase):
    return {name for _, name, _, _ in string.Formatter().parse(phrase) if name}


@pytest.mark.parametrize("lesson", CHINESE.lessons, ids=lambda lesson: lesson.id)
def test_a_lesson_is_wholly_in_chinese(lesson):
    hints = [text for hint in lesson.hints for text in (hint.values() if isinstance(hint, dict) else [hint])]
    prediction = [lesson.prediction.question, lesson.prediction.why] if lesson.prediction else []
    prose = [lesson.text(language, "zh") for language in lesson.languages]
    texts = [lesson.title, lesson.chapter, lesson.takeaway, *hints, *prediction, *prose]
    assert [text for text in [*texts, *(goal.text for goal in lesson.goals)] if not HAN.search(text)] == []
    assert list(stale_translations(load_lesson(lesson.folder))) == []


def test_every_label_is_in_chinese_with_the_same_fields():
    sources = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    nodes = (node for text in sources if "format.labels import" in text for node in ast.walk(ast.parse(text)))
    calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "label")
    written = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    measured = {getattr(goal, "measure", "") for lesson in COURSE.lessons for goal in lesson.goals}
    words = {MEASURES[name].words for name in measured & set(MEASURES)}
    assert "Goals" in written
    assert {*written, *words, *MEDALS, *ENDINGS.values(), WAITING, NOT_REACHED} - set(PHRASES) == set()
    assert [phrase for phrase, text in PHRASES.items() if fields_of(phrase) != fields_of(text)] == []


def test_a_changed_lesson_makes_its_translation_stale_and_a_rewrapped_one_does_not(folder):
    text = (folder / "lesson.md").read_text(encoding="utf-8")
    (folder / "lesson.md").write_text(text.replace("with a loop", "with\na loop"), encoding="utf-8")
    assert list(stale_translations(load_lesson(folder))) == []
    (folder / "lesson.md").write_text(text.replace("with a loop", "by looping"), encoding="utf-8")
    assert [each.kind for each in stale_translations(load_lesson(folder))] == ["stale-translation"]


def test_a_translation_with_no_fingerprint_is_judged_by_its_age(folder):
    (folder / "lesson.zh.toml").unlink()
    for name in ("lesson.md", "lesson.zh.md"):
        os.utime(folder / name)
    assert list(stale_translations(load_lesson(folder))) == []
    os.utime(folder / "lesson.zh.md", (1e9, 1e9))
    assert len(list(stale_translations(load_lesson(folder)))) == 1


def test_hints_that_no_longer_pair_off_stay_in_the_original(folder):
    (folder / "lesson.zh.toml").write_text('title = "加法"\nhints = ["只有一条"]\n', encoding="utf-8")
    (folder.parent / "course.toml").write_text('format = 1\nid = "c"\ntitle = "C"\nlessons = ["add"]\n')
    (lesson,) = translated(load_course(folder.parent), "zh").lessons
    assert (lesson.title, lesson.hints) == ("加法", load_lesson(folder).hints)
