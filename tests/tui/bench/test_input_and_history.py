"""Typing to a program, going back to an earlier run, and moving about the screen."""

from pathlib import Path

import pytest
from screen import SMALL, WIDE, screen_of, sees

from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.tui.app import Workbench
from gputui.tui.keys import APP_ACTIONS, BENCH_ACTIONS
from gputui.worker.messages import Settings

SUMS = """#include <cstdio>
int main() { int n, sum = 0; printf("Numbers" "? "); while (scanf("%d", &n) == 1) sum += n; printf("sum %d\\n", sum); }
"""
TILED = """\
__global__ void flip(float *a) {
    __shared__ float tile[4][8];
    int x = threadIdx.x, y = threadIdx.y;
    if (y < 3) tile[y][x] = 10 * y + x;
    for (int k = 0; k < 8; k++) a[y * 8 + x] += 2 * tile[y][7 - x];
}
int main() { float *a; cudaMalloc(&a, 128); cudaMemset(a, 0, 128); flip<<<1, dim3(8, 4)>>>(a); cudaFree(a); }
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workbench(text, name="a.cu"):
    return Workbench(Source(name, text), Settings(device=load_device()))


@pytest.mark.parametrize("size", [WIDE, SMALL])
async def test_a_program_is_typed_to(size):
    async with (app := workbench(SUMS)).run_test(size=size) as pilot:
        await pilot.press("f5")
        await sees(pilot, "Numbers?", "Type the program's input")
        await pilot.press(*"40 2", "enter", "ctrl+z")
        await sees(pilot, "Finished", "Numbers? 40 2", "sum 42")
        assert app.bench.editor.area.has_focus


async def test_a_program_is_given_a_file():
    Path("data.txt").write_text("5\n" * 100_000, encoding="utf-8")
    async with workbench("import sys\nprint('sum', sum(map(int, sys.stdin)))\n", "a.py").run_test(size=WIDE) as pilot:
        await pilot.press("alt+a", "tab", *"data", "enter")
        await sees(pilot, "is not a file that can be read")
        await pilot.press(*".txt", "enter")
        await sees(pilot, "sum 500000")


async def test_an_earlier_run_is_compared_and_brought_back():
    async with (app := workbench(TILED)).run_test(size=(160, 90)) as pilot:
        await pilot.press("f5")
        await sees(pilot, "Finished", "Overhead is its wait")
        app.bench.editor.area.rewrite(TILED.replace("k < 8", "k < 800"))
        await pilot.press("f5")
        await sees(pilot, "Since the previous run")
        await pilot.press("alt+k")
        await sees(pilot, "Registers", "Shared memory", "Stalls", "▲ L1:", "■ L2:", "A digit is that run's", "Runs 1:")
        await pilot.press("h", "down")
        await sees(pilot, "-    for (int k = 0; k < 8;", "+    for (int k = 0; k < 800;")
        await pilot.press("enter")
        assert app.bench.editor.source.text == TILED


async def test_a_race_leads_to_a_tile_with_its_unwritten_row_and_a_watch():
    async with workbench(TILED).run_test(size=(160, 70)) as pilot:
        await pilot.press("f4")
        await sees(pilot, "Checked:", "race-shared")
        await pilot.press("alt+m", "enter")
        await pilot.pause()
        assert screen_of(pilot).count("In flip, thread") == 1
        await pilot.press("s")
        await sees(pilot, "Before line 5", "Next it reads tile", "[2][0]│20r21r", "[3][0]│ ·r ·r", "· unwritten")
        await pilot.press("alt+e", "x", *"tile[1][2] - 7 / 2", "enter", "x", *"open(0)", "enter")
        await sees(pilot, "7 / 2 = 9", "more than a watch can do")


async def test_the_editor_keeps_the_focus_at_escape_and_its_keys_work_from_a_pane():
    async with (app := workbench(TILED)).run_test(size=WIDE) as pilot:
        await pilot.press("escape", "q")
        assert app.bench.editor.source.text == f"q{TILED}"
        await pilot.press("alt+p", "ctrl+g", "3", "enter")
        assert app.bench.editor.area.cursor_location[0] == 2
        await pilot.press("alt+p", "ctrl+o")
        await sees(pilot, "Type a path")


async def test_the_split_moves_by_key_and_by_mouse():
    async with (app := workbench(TILED)).run_test(size=WIDE) as pilot:
        editor = app.bench.editor
        assert editor.region.width == 84
        await pilot.press("alt+full_stop")
        assert editor.region.width == 92
        await pilot.mouse_down(offset=(92, 20))
        await pilot.hover(offset=(60, 20))
        await pilot.mouse_up(offset=(60, 20))
        assert editor.region.width == 60
        await pilot.resize_terminal(*SMALL)
        await pilot.pause()
        assert app.bench.panes.region.width == 80


async def test_every_action_has_a_way_without_alt_and_one_leads_to_the_course():
    async with (app := workbench(TILED)).run_test(size=WIDE) as pilot:
        offered = {command.title for command in app.get_system_commands(app.screen)}
        only_alt = [each for each in (*BENCH_ACTIONS, *APP_ACTIONS) if all("alt+" in key for key in each.keys)]
        assert {each.title for each in only_alt} <= offered
        await pilot.press("alt+c")
    assert app.wants_course
