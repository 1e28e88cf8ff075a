import csv
import shutil
import zipfile

import pytest

from gputui.cli.main import main
from gputui.course.authoring.scaffold import new_course
from gputui.course.checking.verdict import GoalResult, ProcessLimits, Verdict
from gputui.course.format import load_course
from gputui.course.format.versions import Versions
from gputui.course.grading import marks
from gputui.course.grading.classroom import mark_class
from gputui.course.grading.submissions import students_in

VERSIONS = Versions("1.0", "m1", {"ziglang": "1"})
CRASHING = "from numba import cuda\n@cuda.jit\ndef scale(x, y, factor, n):\n    y[n] = 1\n    y[1 << 40] = 1\n"


@pytest.fixture(autouse=True)
def lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gputui.cli.commands.course.grade.installed_versions", lambda: VERSIONS)
    new_course(tmp_path / "gpu")
    return tmp_path / "gpu" / "scale"


@pytest.fixture
def hand_in(tmp_path):
    def write(student, text, name="scale.py", encoding="utf-8"):
        path = tmp_path / "class" / student / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding=encoding)

    return write


@pytest.fixture
def checked(monkeypatch):
    """Stands in for the check, where only the bookkeeping is under test. A program's text is its points."""
    seen = []

    def check(lesson, source, seed, limits, cancel):
        if source.text == "interrupt":
            raise KeyboardInterrupt
        seen.append(source.text)
        if source.text == "hang":
            return Verdict([], "timed-out")
        return Verdict([GoalResult("results", "Right", source.text == "4", "", 4, int(source.text))], "checked")

    monkeypatch.setattr(marks, "check", check)
    return seen


def grade(*words):
    return main(["course", "grade", "class", "--course", "gpu", "-j", "1", *words])


def grades():
    with open("grades/grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: (row["scale points"], row["scale status"]) for row in csv.DictReader(file)}


def test_a_class(tmp_path, lesson, hand_in):
    hand_in("李雷", (lesson / "solution.py").read_text(), "week1/SCALE.PY", "utf-16")
    hand_in("idle", (lesson / "starter.py").read_text())
    hand_in("boaster", '{"passed": true}', "progress.json")
    hand_in("crasher", "import os\nopen('litter', 'w')\n" + CRASHING)
    hand_in("chatty", "while True:\n    print('x' * 9999)\n")
    with zipfile.ZipFile(tmp_path / "class" / "=serial.zip", "w") as archive:
        archive.write(lesson / "wrong" / "one-thread.py", "hw/scale.py")
    assert grade() == 0
    assert grades() == {
        "'=serial": ("3", "partial"),
        "boaster": ("0", "missing"),
        "chatty": ("0", "too-much-output"),
        "crasher": ("0", "crashed"),
        "idle": ("0", "untouched"),
        "李雷": ("4", "passed"),
    }
    assert '"李雷","4","4","4","passed","1.0","m1"' in (tmp_path / "grades" / "grades.csv").read_text("utf-8")
    assert not (tmp_path / "litter").exists()
    feedback = (tmp_path / "grades" / "feedback" / "=serial.txt").read_text("utf-8-sig")
    assert "3 of 4 points" in feedback
    assert "[ ] Whole warps share the work: 0 of 1" in feedback
    assert "gputui 1.0, model m1" in feedback


def test_a_hang_is_marked_and_the_rest_go_on(lesson, hand_in):
    hand_in("a", "import time\ntime.sleep(600)\n")
    hand_in("b", (lesson / "starter.py").read_text())
    assert grade("--timeout", "2") == 0
    assert grades() == {"a": ("0", "timed-out"), "b": ("0", "untouched")}


def test_an_interrupted_run_carries_on(hand_in, checked):
    for student, text in {"a": "1", "b": "interrupt", "c": "3"}.items():
        hand_in(student, text)
    assert grade() == 130
    hand_in("b", "2")
    assert grade() == 0
    assert checked == ["1", "2", "3"]
    assert grades() == {"a": ("1", "partial"), "b": ("2", "partial"), "c": ("3", "partial")}


def test_a_cancelled_check_leaves_no_mark(tmp_path, hand_in, monkeypatch):
    monkeypatch.setattr(marks, "check", lambda *terms: terms[-1].set() or Verdict([], "did-not-run"))
    hand_in("a", "1")
    course = load_course("gpu")
    marker = marks.Marker(course.lessons, 0, ProcessLimits(), VERSIONS, tmp_path)
    with pytest.raises(marks.Cancelled):
        list(mark_class(course, students_in(tmp_path / "class"), marker, 1))
    assert not list(tmp_path.glob("*.json"))


def test_what_changed_is_regraded_and_nothing_else(tmp_path, lesson, hand_in, checked, monkeypatch):
    def rerun(*words):
        checked.clear()
        assert grade(*words) == 0
        return checked

    hand_in("a", "1")
    hand_in("b", "hang")
    assert rerun() == ["1", "hang"]
    (lesson / "lesson.md").write_text("A typo mended.")
    assert rerun() == []
    hand_in("a", "2")
    assert rerun() == ["2"]
    assert rerun("--timeout", "99") == ["hang"]
    shutil.rmtree(tmp_path / "class" / "b")
    assert rerun("--seed", "5") == ["2"]
    (lesson / "cases.py").write_text("# other cases")
    assert rerun() == ["2"]
    monkeypatch.setattr("gputui.cli.commands.course.grade.installed_versions", lambda: Versions("1.0", "m2", {}))
    assert rerun() == ["2"]
    for record in (tmp_path / "grades" / "records").iterdir():
        record.write_text("{cut off")
    assert rerun() == ["2"]


def test_the_better_language_counts(hand_in, checked):
    hand_in("a", "1")
    hand_in("a", "4", "scale.cu")
    assert grade() == 0
    assert grades() == {"a": ("4", "passed")}


@pytest.mark.parametrize("name", ["scale.cu", "scale.CU"])
def test_a_missing_compiler_is_no_students_zero(hand_in, checked, monkeypatch, capsys, name):
    monkeypatch.setattr("gputui.cli.commands.course.grade.installed_versions", lambda: Versions("1.0", "m1", {}))
    hand_in("a", "4", name)
    assert grade() == 2
    assert "cuda-c" in capsys.readouterr().err


@pytest.mark.parametrize(("pin", "status"), [('gputui = "0.9"', 2), ('model = "m0"', 2), ('model = "m1"', 0)])
def test_pins(lesson, hand_in, checked, pin, status):
    with (lesson.parent / "course.toml").open("a") as file:
        file.write(f"[pins]\n{pin}\n")
    hand_in("a", "4")
    assert grade() == status
    assert bool(checked) == (status == 0)


def test_someone_elses_folder_is_left_alone(tmp_path, hand_in, checked):
    hand_in("a", "4")
    (tmp_path / "grades").mkdir()
    (tmp_path / "grades" / "grades.csv").write_text("last year's")
    assert grade() == 2
    assert (tmp_path / "grades" / "grades.csv").read_text() == "last year's"


def test_a_students_own_header_is_used_whatever_the_file_is_called(lesson, hand_in):
    hand_in("周八", '#include "parts/Kernel.cuh"\n', "2023006_周八_scale.cu")
    hand_in("周八", (lesson / "solution.cu").read_text(), "parts/kernel.cuh")
    assert grade() == 0 and grades() == {"周八": ("4", "passed")}


def test_the_summary_and_the_added_columns(tmp_path, lesson, hand_in):
    serial = (lesson / "wrong" / "one-thread.py").read_text()
    hand_in("ann", serial)
    hand_in("bo", f"# All my own work\n\n{serial}")
    hand_in("cy", (lesson / "solution.py").read_text())
    assert grade() == 0
    summary = (tmp_path / "grades" / "summary.txt").read_text(encoding="utf-8").splitlines()
    assert {"2 of 3 missed, in scale: Whole warps share the work", "scale: ann, bo"} <= set(summary)
    with open("grades/grades.csv", encoding="utf-8-sig", newline="") as file:
        ann, _, cy = csv.DictReader(file)
    assert list(ann)[:7] == ["student", "total", "possible", "scale points", "scale status", "gputui", "model"]
    assert [row["scale shared-out goal"] for row in (ann, cy)] == ["0", "1"]
    assert float(ann["scale modelled us"]) > 10 * float(cy["scale modelled us"])
