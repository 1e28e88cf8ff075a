"""A course and a class, as Windows and its editors leave them."""

import tomllib

import pytest

from gputui.course.authoring.export import export_course
from gputui.course.authoring.proof import encoding_doubts, prove
from gputui.course.authoring.scaffold import new_course
from gputui.course.checking.cases import make_cases
from gputui.course.format import load_course
from gputui.course.grading.submissions import open_submission
from gputui.course.learning.workspace import Workspace
from gputui.problem import Refusal


@pytest.fixture
def folder(tmp_path):
    new_course(tmp_path / "并行 计算")
    return tmp_path / "并行 计算"


def save_again(folder, encoding, newline):
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline=newline)
        path.rename(path.with_suffix(path.suffix.upper()))


def as_a_student_meets_it(folder, work):
    course = load_course(folder)
    (lesson,) = course.lessons
    assert list(prove(course, only="no program")) == []
    calls = [case.call for case in make_cases(lesson, lesson.entry, [33], course.seed)]
    starter = Workspace(course, work).begin(lesson).text
    return course, lesson.languages, lesson.text("python"), calls, starter


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\r")])
def test_a_whole_course_reads_as_the_clean_one(tmp_path, folder, encoding, newline):
    clean = as_a_student_meets_it(folder, tmp_path / "one")
    save_again(folder, encoding, newline)
    assert as_a_student_meets_it(folder, tmp_path / "two") == clean


def test_the_students_copy_still_has_no_secrets(tmp_path, folder):
    save_again(folder, "utf-16", "\r")
    export_course(load_course(folder), tmp_path / "out")
    assert "seed" not in tomllib.loads((tmp_path / "out/course.TOML").read_text(encoding="utf-8"))
    (lesson,) = load_course(tmp_path / "out").lessons
    assert (lesson.entry.hidden_sizes, lesson.wrong, lesson.program("solution", "python").exists()) == ((), {}, False)


def test_the_teacher_hears_of_a_guess_that_students_would_see(folder):
    (folder / "scale/lesson.zh.md").write_text("\n每个线程处理一个元素\n", encoding="gbk")
    (folder / "scale/notes.py").write_text("# 每个线程处理一个元素\n", encoding="gbk")
    (doubt,) = encoding_doubts(load_course(folder).lessons)
    assert (doubt.places[0].file, doubt.places[0].line) == (str(folder / "scale/lesson.zh.md"), 2)


def test_a_lesson_named_with_a_space_is_refused_in_words(folder):
    (folder / "course.toml").write_text('format = 1\nid = "a"\ntitle = "A"\nlessons = ["week 1"]\n')
    with pytest.raises(Refusal, match="a name of letters, digits"):
        load_course(folder)


def test_a_student_hears_why_a_near_miss_was_not_graded(tmp_path):
    for name in ("Scale.ipynb", "scale.py.txt", "README.txt"):
        (tmp_path / name).touch()
    submission = open_submission(tmp_path, ["scale"])
    assert submission.programs == {}
    assert submission.notes == [
        "Scale.ipynb was not graded: it is a notebook. Export it as a script, and hand that in.",
        "scale.py.txt was not graded: its name must end in .py or .cu.",
    ]
