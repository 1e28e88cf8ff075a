"""`gputui learn` without its screen."""

import io
import shutil

import pytest

from gputui.cli.main import main
from gputui.course.format import BUILT_IN


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    for name in ("first", "second"):
        shutil.copytree(BUILT_IN / "vector-add", folder / name)
    (folder / "course.toml").write_text('format = 1\nid = "mine"\ntitle = "Mine"\nlessons = ["first", "second"]\n')
    return folder


@pytest.fixture
def work(tmp_path):
    return tmp_path / "my work"


@pytest.fixture
def learn(course, work, capsys, monkeypatch):
    def run(*words, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        return main(["learn", "--course", str(course), "--work", str(work), *words]), "".join(capsys.readouterr())

    return run


def test_the_starter_fails_and_a_solution_passes_in_a_course_without_solutions(learn, course, work):
    settings = course / "first" / "lesson.toml"  # As `course export` leaves it.
    settings.write_text("solution_us = { python = 2, cuda = 2 }\n" + settings.read_text("utf-8"), "utf-8")
    status, said = learn("--check")
    assert status == 1 and "✖" in said and "One solution" not in said
    (course / "first" / "solution.py").replace(work / "first.py")
    status, said = learn("--check")
    assert status == 0 and "Next is lesson 2" in said and "One solution" not in said
    listed = learn("--list")[1]
    assert "passed (Python)" in listed and "> ·  2  second" in listed and "1 of 2 passed" in listed


def test_listing_writes_nothing(learn, work):
    assert learn("--list")[0] == 0
    assert not work.exists()


@pytest.mark.parametrize("word", ["2", "02", "second", "second.py"])
def test_a_lesson_is_found_by_name_or_number(learn, work, word):
    learn("--show", word)
    assert [path.name for path in work.glob("*.py")] == ["second.py"]


@pytest.mark.parametrize(("word", "advice"), [("0", "--list"), ("3", "--list"), ("secnod", "Did you mean second?")])
def test_an_unknown_lesson_is_refused(learn, word, advice):
    status, said = learn("--show", word)
    assert status == 2 and advice in said


def test_the_language_is_remembered_and_gives_way_where_a_lesson_lacks_it(learn, course):
    learn("--show", "--lang", "cuda")
    assert "first.cu" in learn("--show")[1]
    (course / "second" / "starter.cu").unlink()
    assert "second.py" in learn("--show", "2")[1]


def test_the_text_follows_the_locale(learn, course, monkeypatch):
    (course / "first" / "lesson.zh.md").write_text("每个线程", encoding="utf-8")
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert "每个线程" in learn("--show")[1]
    assert "每个线程" not in learn("--show", "--locale", "en")[1]


def test_hints_come_one_at_a_time(learn):
    assert "Hint 2" not in learn("--hint")[1]
    assert "Hint 2" in learn("--hint")[1]


def test_a_new_starter_arrives_only_by_a_reset_that_asks_and_keeps_a_copy(learn, course, work):
    learn("--show")
    (work / "first.py").write_bytes(b"# mine\r\n")
    (course / "first" / "starter.py").write_text("# new")
    learn("--show")
    assert learn("--reset")[0] == learn("--reset", stdin="n\n")[0] == 1
    assert (work / "first.py").read_bytes() == b"# mine\r\n"
    assert learn("--reset", stdin="y\n")[0] == learn("--reset", "--yes")[0] == 0
    assert (work / "first.py").read_text() == "# new"
    assert (work / "before-reset" / "first.1.py").read_bytes() == b"# mine\r\n"


def test_a_folder_belongs_to_one_course(learn, course):
    learn("--show")
    (course / "course.toml").write_text('format = 1\nid = "other"\ntitle = "Other"\nlessons = ["first"]\n')
    status, said = learn("--reset", "--yes")
    assert status == 2 and "another course, mine" in said


def test_damaged_progress_is_a_warning(learn, work):
    work.mkdir()
    (work / ".progress.json").write_text("{")
    status, said = learn("--hint")
    assert status == 0 and "Hint 1" in said and "left alone" in said
