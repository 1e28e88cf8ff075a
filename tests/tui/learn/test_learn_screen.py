"""The lesson screen, with real checks behind it."""

import shutil

import pytest
from rich.cells import cell_len
from screen import SMALL, WIDE, screen_of, sees
from textual.content import Content

from gputui.course.format import BUILT_IN, load_course
from gputui.course.learning.workspace import Workspace
from gputui.tui.learn.app import Classroom
from gputui.tui.learn.attempt import Attempt
from gputui.tui.learn.page import cards_of
from gputui.tui.learn.prose import wrapped
from gputui.tui.learn.welcome import Welcome

CHINESE = "每个线程处理一个元素\uff0c而 threadIdx.x 是它在线程块中的编号。" * 4
LESSON = """
title = "Adding"
chapter = "First steps"
hints = ["Use `+`.", "Really."]
prediction = { question = "How many threads?", choices = ["One", "All"], answer = 1, why = "Each has an element." }
entry = { name = "add", parameters = ["in float32 a", "out float32 b"], sizes = [1], large = 9 }
goals = [{ id = "results", kind = "results", text = "The sums are right" }, { id = "clean", kind = "clean" }]
"""


@pytest.fixture
def workspace(tmp_path):
    folder = tmp_path / "course"
    for name in ("first", "second"):
        shutil.copytree(BUILT_IN / "vector-add", folder / name)
        (folder / name / "lesson.md").write_text(f"The {name} text, [bold]as is[/bold].\n\n```\n[0]--[1]\n```\n")
    (folder / "first" / "lesson.zh.md").write_text(CHINESE, encoding="utf-8")
    (folder / "course.toml").write_text('format = 1\nid = "mine"\ntitle = "[Mine"\nlessons = ["first", "second"]\n')
    return Workspace(load_course(folder), tmp_path / "work")


def classroom(workspace, size):
    return Classroom(workspace, workspace.find(None)).run_test(size=size)


async def test_a_lesson_from_prediction_to_solution(workspace):
    lesson = workspace.find(None)
    async with classroom(workspace, WIDE) as pilot:
        await sees(pilot, "The first text, [bold]as is[/bold].", "[0]--[1]", f"○ {lesson.goals[0].text}", "TODO")
        await pilot.press("ctrl+s")
        await sees(pilot, "Predict, before it runs")
        assert not pilot.app.view.checker.busy
        await pilot.press("b")
        await sees(pilot, f"✖ {lesson.goals[0].text}", "You said")
        assert workspace.record(lesson).predicted == 1 and "One solution" not in screen_of(pilot)

        shutil.copyfile(lesson.program("solution", "python"), workspace.path(lesson))  # As another editor would.
        await sees(pilot, "Goals: all met", "✔ Passed", "One solution", "1 of 2 passed")
        await pilot.press("ctrl+n")
        await sees(pilot, "The second text", "second.py", "F5 runs", f"○ {lesson.goals[0].text}")
    assert Workspace(workspace.course, workspace.folder).find(None).id == "second"


def test_the_answer_shows_after_a_run_without_a_guess(workspace):
    lesson = workspace.find(None)
    for asked in (False, True):  # A program that was begun earlier is checked before anything is asked.
        _, prediction = cards_of(workspace, Attempt(lesson, workspace.begin(lesson), asked=asked, has_run=True))
        assert ("The answer" in prediction.markdown, "Press **F5**" in prediction.markdown) == (asked, not asked)


async def test_a_check_that_cannot_be_made_says_why(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    async with classroom(workspace, WIDE) as pilot:
        await sees(pilot, "The first text")
        await pilot.press("ctrl+s", "minus")
        await sees(pilot, "The check could not be made", "Goals: the program did not run")


async def test_a_small_terminal_shows_text_and_program_in_turn(workspace):
    async with classroom(workspace, SMALL) as pilot:
        await sees(pilot, "The first text", "F2 Text/code")
        await pilot.press("f2")
        await sees(pilot, "TODO", "Goals ○")
        assert "The first text" not in screen_of(pilot)
        await pilot.press("alt+h")
        await sees(pilot, "Hint 1 of")
        assert "Hint 2" not in screen_of(pilot)
        await pilot.press("ctrl+o")
        await sees(pilot, "[Mine", "begun")
        await pilot.press("down", "enter")
        await sees(pilot, "The second text")
        await pilot.press("alt+g")
        await sees(pilot, "CUDA C")
        assert pilot.app.bench.editor.source.path.endswith("second.cu")


async def test_a_reset_asks_and_keeps_unsaved_edits(workspace):
    async with classroom(workspace, WIDE) as pilot:
        await sees(pilot, "The first text")
        starter = pilot.app.bench.editor.source.text
        await pilot.press("f2", "Ж", "alt+z", "escape")
        assert "Ж" in pilot.app.bench.editor.source.text
        await pilot.press("alt+z", "r")
        await pilot.pause()
        assert pilot.app.bench.editor.source.text == starter
    assert "Ж" in (workspace.folder / "before-reset" / "first.1.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("size", [WIDE, SMALL], ids=["wide", "small"])
def test_the_look_of_a_lesson(snap_compare, workspace, tmp_path, size):
    # Its own words, so that no edit to the built-in course changes the picture.
    (tmp_path / "course" / "first" / "lesson.toml").write_text(LESSON)
    (tmp_path / "course" / "first" / "starter.py").write_text("def add(a, b):\n    pass  # TODO\n")
    workspace = Workspace(load_course(tmp_path / "course"), workspace.folder)

    async def take_a_hint(pilot):
        pilot.app.bench.editor.area.cursor_blink = False
        await sees(pilot, "The first text")
        await pilot.press("alt+h")
        await sees(pilot, "Hint 1 of")

    assert snap_compare(Classroom(workspace, workspace.find(None)), terminal_size=size, run_before=take_a_hint)


async def test_chinese_fills_its_lines(workspace):
    workspace.locale = "zh"
    async with classroom(workspace, SMALL) as pilot:
        await sees(pilot, "编号。每个线程处理")
        assert screen_of(pilot).count("。") == 4


@pytest.mark.parametrize("width", range(14, 40, 5))
def test_chinese_wraps_anywhere_but_before_a_stop_or_inside_a_name(width):
    lines = wrapped(Content(CHINESE), width).plain.split("\n")
    assert "".join(lines).replace(" ", "") == CHINESE.replace(" ", "")
    assert all(width - 12 <= cell_len(line) <= width for line in lines[:-1])
    assert not any(line[0] in "\uff0c。" for line in lines)
    assert sum(line.count("threadIdx.x") for line in lines) == 4


async def test_the_first_start_asks_for_the_languages(tmp_path):
    async with Welcome(Workspace(load_course(), tmp_path), asks_locale=True).run_test(size=SMALL) as pilot:
        await sees(pilot, "Which language will you program in?", "CUDA C")
        await pilot.press("end", "enter")
    assert pilot.app.return_value == ("cuda", "zh")
