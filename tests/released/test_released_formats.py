"""What users stored with a release must open, whole, in every later one.

Never edit `format-1/`. A new format gets a folder of its own beside it.
"""

import json
import re
import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest

from gputui.builds.stored import read_objects
from gputui.course.checking.cases import make_cases
from gputui.course.format import load_course
from gputui.course.format.translation import translated
from gputui.course.format.versions import Versions
from gputui.course.grading.classroom import Results
from gputui.course.grading.marks import FORMAT, RESULTS, Record
from gputui.course.learning.workspace import Workspace
from gputui.device.catalog import load_device
from gputui.files.stored import read_json
from gputui.problem import Refusal
from gputui.profile.document import encode_profile
from gputui.profile.saved import read_profile
from gputui.tui.editor.drafts import Drafts
from gputui.tui.preferences import remember_theme, remembered_theme

DRAFT = "state/unsaved/0123456789abcdef.json"
LATER = Versions("9.0", "m9", {})


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "samples"))
    monkeypatch.setenv("GPUTUI_STATE", str(Path("state").absolute()))


def stored(path):
    return (tomllib if str(path).endswith(".toml") else json).loads(Path(path).read_text(encoding="utf-8"))


def leaves(value, path=()):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {leaf for key, item in items for leaf in leaves(item, (*path, key))}
    return {(path, value)}


def lost(path, opened):
    """The names of the file's top-level fields of which some part did not arrive."""
    return {
        where[0] for where, _ in leaves(stored(path)) - leaves(json.loads(msgspec.json.encode(opened, enc_hook=str)))
    }


def from_a_later_release(path):
    text, count = re.subn(r'(format"? ?[:=] ?)1\b', r"\g<1>1000", Path(path).read_text(encoding="utf-8"))
    assert count == 1
    Path(path).write_text(text, encoding="utf-8")
    return Path(path).read_bytes()


def test_a_profile():
    written_again = json.loads(b"".join(encode_profile(read_profile("profile.json"))))
    assert lost("profile.json", written_again) == set()


def test_a_device_file():
    assert lost("device.toml", load_device("device.toml")) == set()


def test_a_course():
    course = load_course("course")
    (lesson,) = course.lessons
    assert lost("course/course.toml", course) == {"format", "lessons"}
    assert lost("course/double/lesson.toml", lesson) == set()
    assert lost("course/double/lab.toml", lesson.gpu()) == {"based_on"}
    assert (lesson.id, lesson.languages, lesson.gpu().compute_capability) == ("double", ["python"], (7, 5))
    assert lesson.text("cuda") == "# Twice as much\n\nUse `threadIdx.x`.\n"
    assert lesson.text("cuda", "zh_CN") == "# 加倍\n"
    (case,) = make_cases(lesson, lesson.entry, lesson.entry.hidden_sizes, course.seed)
    assert (case.call.grid, case.call.scalars, list(case.expected)) == ((2, 1, 1), {"n": 33}, ["b", "visits"])


def test_progress():
    work = Workspace(load_course("course"), Path("work"))
    assert lost("work/.progress.json", work.progress.now) == set()
    assert (work.finished, work.language) == (1, "cuda")


def test_grades():
    (record,) = Path("grades/records").iterdir()
    assert lost(record, read_json(record, RESULTS, Record, FORMAT)) == set()
    assert Results(Path("grades")).claim(load_course("course"), LATER).model == "m2784c5a5c46f"


def test_unsaved_text_and_settings():
    (source,) = Drafts().abandoned()
    assert msgspec.to_builtins(source) == stored(DRAFT)["source"]
    assert remembered_theme() == "textual-light"


@pytest.mark.parametrize(
    ("path", "use"),
    [
        ("profile.json", lambda: read_profile("profile.json")),
        ("device.toml", lambda: load_device("device.toml")),
        ("course/course.toml", lambda: load_course("course")),
        ("course/double/lab.toml", lambda: load_course("course")),
        ("grades/graded-with.json", lambda: Results(Path("grades")).claim(load_course("course"), LATER)),
    ],
)
def test_a_later_format_is_refused_and_left_alone(path, use):
    data = from_a_later_release(path)
    with pytest.raises(Refusal, match="from a newer gputui, in format 1000") as refusal:
        use()
    assert "Upgrade" in refusal.value.problem.advice
    assert Path(path).read_bytes() == data


def test_later_progress_is_left_alone():
    data = from_a_later_release("work/.progress.json")
    work = Workspace(load_course("course"), Path("work"))
    work.note_pass(work.find("double"), "cuda")
    assert "from a newer gputui" in work.progress.trouble.message
    assert Path("work/.progress.json").read_bytes() == data


def test_later_unsaved_text_and_settings_are_left_alone():
    files = {path: from_a_later_release(path) for path in (DRAFT, "state/settings.json")}
    remember_theme("nord")
    assert Drafts().abandoned() == []
    assert {path: Path(path).read_bytes() for path in files} == files


def test_a_problem_with_its_translation_and_a_medal(monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("problems-1"), "problems"))
    course = load_course("course")
    (lesson,), (in_chinese,) = course.lessons, translated(course, "zh").lessons
    assert lost("course/double/lesson.toml", lesson) == set()
    assert lost("course/double/lesson.zh.toml", in_chinese) == {"translates", "goals"}
    assert (in_chinese.chapter, [goal.text for goal in in_chinese.goals]) == ("习题", ["结果正确", "够快"])
    work = Workspace(course, Path("work"))
    assert lost("work/.progress.json", work.progress.now) == set()
    assert work.standing(lesson)[0] == "✪"


def test_an_object():
    (stored_object,) = read_objects(str(Path(__file__).with_name("executable-1") / "twice.o"))
    assert stored_object.unit.path == "twice.cu" and any("twice" in name for name in stored_object.defined)


def test_a_grade_with_its_time_and_likeness():
    record = Path(__file__).with_name("problems-1") / "record.json"
    opened = read_json(record, RESULTS, Record, FORMAT)
    assert lost(record, opened) == set() and opened.mark.us and opened.mark.likeness
