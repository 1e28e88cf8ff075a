"""Goals and medals that go by the modelled time."""

import shutil

import pytest
from msgspec.structs import replace

from gputui.cli.main import main
from gputui.course.authoring.proof import prove_file
from gputui.course.checking.check import check
from gputui.course.format import BUILT_IN, load_course, load_lesson
from gputui.course.format.goals import Budget
from gputui.course.learning.workspace import Workspace
from gputui.files.source import read_source


@pytest.fixture
def course(tmp_path):
    shutil.copytree(BUILT_IN / "reverse", tmp_path / "course" / "reverse")
    (tmp_path / "course" / "course.toml").write_text('format = 1\nid = "c"\ntitle = "C"\nlessons = ["reverse"]\n')
    return tmp_path / "course"


@pytest.mark.parametrize(("multiple", "share"), [(0.5, 1), (2, 1), (4, 0.75), (10, 0), (50, 0)])
def test_credit_rises_with_speed(multiple, share):
    goal = Budget(id="speed", text="Fast", measure="time_multiple", at_most=2, no_credit_at=10)
    assert goal.credit(multiple, "cuda") == share


def test_the_best_medal_is_kept_and_the_solution_waits_for_silver(course, tmp_path, capsys):
    work = tmp_path / "work"
    work.mkdir()
    standings = []
    for answer in ("solution-naive.py", "solution.py", "solution-naive.py"):
        shutil.copy(course / "reverse" / answer, work / "reverse.py")
        assert main(["learn", "--course", str(course), "--work", str(work), "--check"]) == 0
        workspace = Workspace(load_course(course), work)
        (lesson,) = workspace.course.lessons
        standings.append((workspace.record(lesson).medal, bool(workspace.solution(lesson))))
    assert standings == [("bronze", False), ("gold", True), ("gold", True)]
    assert "The naive version takes a modelled" in capsys.readouterr().out


def test_the_students_copy_times_a_program_without_the_solution(course, tmp_path, capsys):
    assert main(["course", "export", str(course), "-o", str(tmp_path / "copy")]) == 0
    assert not list((tmp_path / "copy").rglob("solution*"))
    (tmp_path / "work").mkdir()
    shutil.copy(course / "reverse" / "solution.py", tmp_path / "work" / "reverse.py")
    assert main(["learn", "--course", str(tmp_path / "copy"), "--work", str(tmp_path / "work"), "--check"]) == 0
    assert "all met: gold" in capsys.readouterr().out


def test_a_teacher_is_warned_of_goals_that_one_thread_would_meet():
    lesson = load_lesson(BUILT_IN / "coalescing")
    sectors = Budget(id="loads", text="Coalesced", measure="sectors_per_load", at_most=4.5)
    weak = replace(lesson, goals=(*lesson.goals[:2], sectors))
    assert prove_file(weak, "solution.py", 0).warning.kind == "weak-goals"
    assert prove_file(lesson, "solution.py", 0).warning is None


def test_a_prefetch_counts_in_the_time():
    lesson = load_lesson(BUILT_IN / "managed-memory")
    solution = read_source(str(lesson.file("solution.cu")))
    prefetch = "cudaMemPrefetchAsync(money, n * sizeof(float), 0); for (int year"
    verdict = check(lesson, replace(solution, text=solution.text.replace("for (int year", prefetch)), 0)
    moved, kernels = verdict.profile.migrations, sum(each.ns for each in verdict.profile.launches)
    assert verdict.passed and moved.fault_groups == 0 < moved.to_device.ns
    assert verdict.us == pytest.approx((kernels + moved.to_device.ns) / 1000)
