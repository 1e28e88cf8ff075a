"""The frame around the panes: layout, keys, dialogs and the Problems pane. Nothing here starts a program."""

import asyncio
import errno
import io
import json
import os
import subprocess
import sys

import pytest
from screen import SMALL, WIDE, rows, sees
from textual.widgets import Log

from gputui import folders
from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.problem import Place, Problem
from gputui.tui.app import DARK, LIGHT, Workbench
from gputui.tui.bench.runner import Runner
from gputui.tui.bench.tabs import PANES
from gputui.tui.editor.lines import carried
from gputui.tui.keys import APP_ACTIONS, BENCH_ACTIONS, Tab
from gputui.tui.preferences import remember_theme
from gputui.worker.feeding import Feed
from gputui.worker.messages import Settings
from gputui.worker.program import open_program

PROGRAM = Source("a.py", "".join(f"x{number} = {number}\n" for number in range(1, 40)))
RACE = Problem("race", "Two threads write [b]x[/b].", "Use an atomic.", (Place("a.py", 3), Place("a.py", 30)))
LEAK = Problem("leak", "Memory was never freed.", severity="warning")


@pytest.fixture(autouse=True)
def jobs(tmp_path, monkeypatch):
    started = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Runner, "warm_up", lambda self, path: None)
    monkeypatch.setattr(Runner, "start", lambda self, job: started.append(job) or Feed(io.BytesIO()))
    return started


def workbench(source=PROGRAM):
    return Workbench(source, Settings(device=load_device()))


async def click_on(pilot, word):
    await sees(pilot, word)
    await pilot.click(offset=next((row.index(word), y) for y, row in enumerate(rows(pilot.app)) if word in row))


def test_no_action_depends_on_a_key_that_a_mac_or_vs_code_takes():
    for action in (*BENCH_ACTIONS, *APP_ACTIONS):
        assert [key for key in action.keys if key != "ctrl+q" and not key.split("+")[-1][1:].isdigit()], action


def test_the_app_loads_without_the_panes_or_numba():
    code = "import sys, gputui.tui.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "numpy", *(f"gputui.tui.panes.{tab.name.lower()}" for tab in PANES[:-1])} & set(loaded)


@pytest.mark.parametrize(
    ("line", "after", "expected"), [(1, "a+b+N+c", 1), (3, "a+b+N+c", 4), (3, "c", 1), (2, "a+B+c", 2)]
)
def test_a_line_is_carried_over_edits(line, after, expected):
    assert carried(line, "a\nb\nc", after.replace("+", "\n")) == expected


@pytest.mark.parametrize(("size", "panes"), [(WIDE, PANES[:2]), (SMALL, PANES)], ids=["wide", "small"])
async def test_every_pane_comes_by_click_and_has_its_help(size, panes):
    async with (app := workbench()).run_test(size=size) as pilot:
        for name in (tab.label for tab in reversed(panes)):
            await click_on(pilot, f"{name}  " if name != "Problems" else name)
            await pilot.pause()
            assert name == app.bench.panes.current.label
            assert app.bench.help() == (name, app.bench.panes.pane.HELP)
        await pilot.press("ctrl+l")
        await sees(pilot, "Help: Profile")
        await pilot.press("escape", "escape", "f1")
        await sees(pilot, "Help: Editor")


@pytest.mark.parametrize("size", [WIDE, SMALL])
async def test_whatever_has_the_focus_can_fill_the_screen(size):
    async with (app := workbench()).run_test(size=size) as pilot:
        bench = app.bench
        await pilot.press("ctrl+e")
        for key, widget in (("alt+m", bench.panes.frame), ("alt+o", bench.panes.output), ("f6", bench.editor)):
            await pilot.press(key)
            await pilot.pause()
            assert widget.outer_size == (size[0], size[1] - 2)
        await pilot.press("ctrl+e")
        assert bench.editor.outer_size.area < size[0] * (size[1] - 2)


async def test_the_footer_holds_the_keys_that_work_now(jobs):
    async with (app := workbench()).run_test(size=SMALL) as pilot:
        await sees(pilot, "F1 Help", "F5 Run", "F4 Check", "^q Quit")
        await pilot.press("ctrl+k")
        await sees(pilot, "F5 Stop")
        await pilot.press("f4")
        assert "Check" not in rows(app)[-1]
        assert "Check" not in [command.title for command in app.get_system_commands(app.screen)]
        assert [job.settings.check for job in jobs] == [True]


async def test_choosing_a_device_reruns(jobs):
    async with workbench().run_test(size=SMALL) as pilot:
        await click_on(pilot, "H100")
        await click_on(pilot, "Tesla T4")
        await sees(pilot, "Running", "T4 ▾", "modelled")
        assert [job.settings.device for job in jobs] == [load_device("t4")]


async def test_arguments_are_split_as_in_a_shell(jobs):
    async with workbench().run_test(size=SMALL) as pilot:
        await pilot.press("alt+a", *'#1 "[b] c', "enter")
        await sees(pilot, "No closing quotation")
        await pilot.press('"', "enter")
        await sees(pilot, "args: '#1'")
        assert [job.arguments for job in jobs] == [("#1", "[b] c")]


async def test_the_theme_switches_and_is_remembered(monkeypatch):
    async with (app := workbench()).run_test() as pilot:
        assert not (folders.state() / "settings.json").exists()
        await pilot.press("alt+t")
        assert not app.current_theme.dark
    assert workbench().theme == LIGHT
    monkeypatch.setenv("TEXTUAL_THEME", "nord")
    assert workbench().theme == "nord"


@pytest.mark.parametrize("text", [b"{", b"\xff", b"[" * 9999, b"[]", b'{"format": 2, "theme": "nord"}'], ids=len)
def test_settings_that_cannot_be_understood_are_ignored_and_left_alone(text):
    (path := folders.state() / "settings.json").write_bytes(text)
    assert workbench().theme == DARK
    remember_theme(LIGHT)
    assert path.read_bytes() == text


def test_settings_keep_what_a_later_release_added():
    (path := folders.state() / "settings.json").write_text('{"format": 1, "theme": "gone", "size": 3}', "utf-16")
    assert workbench().theme == DARK
    remember_theme(LIGHT)
    assert json.loads(path.read_text()) == {"format": 1, "theme": LIGHT, "size": 3}


async def show_problems(pilot):
    pilot.app.bench.panes.problems.show_problems([LEAK, RACE], PROGRAM, checked=True)
    await pilot.press("alt+m")


async def test_a_problem_leads_to_each_of_its_lines():
    async with (app := workbench()).run_test(size=SMALL) as pilot:
        await show_problems(pilot)
        await sees(pilot, "Problems(2)", "1 error, 1 warning", "write [b]x[/b]. [race]", "[leak]")
        for line in (3, 30):
            await pilot.press("alt+m", "enter")
            await pilot.pause()
            assert app.bench.editor.area.cursor_location[0] + 1 == line


@pytest.mark.parametrize("size", [WIDE, SMALL], ids=["wide", "small"])
def test_the_look_of_problems(snap_compare, size):
    assert snap_compare(workbench(), terminal_size=size, run_before=show_problems)


async def test_the_last_line_of_output_stays_in_view():
    async with (app := workbench()).run_test(size=WIDE) as pilot:
        app.bench.panes.output.write("wide " * 40 + "\n" + "line\n" * 3000 + "the end\n")
        await sees(pilot, "the end")


async def test_output_wraps_as_in_a_terminal_however_it_is_cut_up():
    async with (app := workbench()).run_test(size=SMALL) as pilot:
        output, text = app.bench.panes.output, "a\tb" + "字" * 40 + "z\n" + "x" * 75 + "\n"
        await pilot.press("alt+o")
        for pieces in ([text], text):
            output.clear()
            for piece in pieces:
                output.write(piece)
            assert output.query_one(Log).lines[:3] == ["a       b" + "字" * 33, "字" * 7 + "z", "x" * 75]
            assert output.last_line == "x" * 75


async def test_a_resize_does_not_undo_a_change_of_pane():
    async with (app := workbench()).run_test(size=SMALL):
        panes = app.bench.panes
        await asyncio.gather(panes.reveal(Tab.TIMERS), panes.set_compact(True))
        assert panes.current is Tab.TIMERS


async def test_a_narrow_footer_makes_room_for_the_keys_of_the_pane_in_focus():
    async with workbench().run_test(size=SMALL) as pilot:
        await pilot.press("alt+w")
        await sees(pilot, "F5 Run", "n Next access")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
async def test_a_file_is_saved_back_as_it_came(tmp_path, encoding):
    path, text = tmp_path / "我的 作业" / "核函数.PY", "if 1:  # 两个向量相加\r\n\tx = 1"
    path.parent.mkdir()
    path.write_bytes(text.encode(encoding))
    async with workbench(open_program(str(path))).run_test(size=SMALL) as pilot:
        await pilot.press("ctrl+end", "enter", "y", "ctrl+s")
        await sees(pilot, "Saved 核函数.PY", "# 两个向量相加")
    assert path.read_bytes() == f"{text}\r\n\ty".encode(encoding)


async def test_a_full_disk_loses_neither_the_file_nor_the_edits(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    (path := tmp_path / "a.py").write_text("old")
    async with (app := workbench(open_program("a.py"))).run_test(size=WIDE, notifications=True) as pilot:
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            await pilot.press("#", "alt+t", "ctrl+q", "s")
            await sees(pilot, "Not saved", "No space left")
        assert (app.return_code, path.read_text(), list(tmp_path.iterdir())) == (None, "old", [path])
        await pilot.press("ctrl+s")
    assert path.read_text() == "#old"


def test_a_bug_ends_the_app_quietly_and_the_unsaved_text_is_kept(monkeypatch, capfd):
    monkeypatch.setattr(Runner, "start", lambda self, job: 1 / 0)

    async def edit_and_run(pilot):
        await pilot.press("#")
        pilot.app.simulate_key("f5")

    (app := workbench()).run(headless=True, auto_pilot=edit_and_run)
    assert isinstance(app.failure, ZeroDivisionError) and capfd.readouterr() == ("", "")
    assert ["#x1 = 1" in draft.read_text() for draft in folders.state().glob("unsaved/*")] == [True]


async def test_quitting_asks_about_changes_and_a_second_quit_means_it():
    async with (app := workbench()).run_test() as pilot:
        await pilot.press("#", "ctrl+q")
        assert app.bench.editor.asking
        assert app.return_code is None
        await pilot.press("ctrl+d")
    assert app.return_code == 0


async def test_the_cursor_stays_in_view_when_the_editor_shrinks():
    async with workbench().run_test(size=SMALL) as pilot:
        await pilot.press(*["down"] * 8, "f6")
        await pilot.pause()
        assert pilot.app.bench.editor.size.height < 8
        await sees(pilot, "x9 = 9")


@pytest.mark.parametrize("key", ["ctrl+p", "alt+x"])
async def test_the_palette_has_two_keys(key):
    async with workbench().run_test(size=WIDE) as pilot:
        await pilot.press(key)
        await sees(pilot, "Search for commands")
