"""The workbench with real programs behind it."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from screen import SMALL, WIDE, sees
from textual.widgets import Log

from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.tui.app import Workbench
from gputui.tui.keys import Tab
from gputui.worker.messages import Settings

RACY = """\
import numpy as np
from numba import cuda

@cuda.jit
def count(total):
    i = cuda.grid(1)
    total[0] += i

count[1, 64](cuda.to_device(np.zeros(1)))
print("the" + " end")
"""
FLOOD = '#include <cstdio>\nint main() { for (;;) printf("[bold]\\033[2Jflood\\n"); }\n'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workbench(text, name="a.py"):
    return Workbench(Source(name, text), Settings(device=load_device()))


async def test_a_run_is_compared_with_the_last_and_a_check_leaves_both_alone():
    async with (app := workbench(RACY)).run_test(size=SMALL) as pilot:
        await pilot.press("f5")
        await sees(pilot, "Finished", "Output: the end")
        first = app.bench.panes.report
        await pilot.press("f4")
        await sees(pilot, "Checked: 1 error", "a.py:7: error")
        assert app.bench.panes.report is first
        await pilot.press("f5")
        await sees(pilot, "Finished")
        assert app.bench.panes.report.previous is first.profile
        assert app.bench.panes.current is Tab.PROFILE


async def test_stepping_goes_on_and_back_and_can_be_stopped():
    async with (app := workbench(RACY)).run_test(size=WIDE) as pilot:
        lines = []
        app.bench.editor.show_step = lines.append
        await pilot.press("f10")
        await sees(pilot, "Paused in count", "F7 Back")
        await pilot.press("f10", "f7", "shift+f5")
        await sees(pilot, "Stopped")
        assert [line for line in lines if line] == [6, 7, 6]
        assert app.bench.panes.report is None


async def test_a_breakpoint_pauses_f5_and_f5_goes_on():
    async with workbench(RACY).run_test(size=WIDE) as pilot:
        await pilot.press(*["down"] * 6, "f9", "f5")
        await sees(pilot, "Paused in count")
        await pilot.press("f5")
        await sees(pilot, "Stepped", "the end")
        await pilot.press("alt+r")
        await sees(pilot, "Finished", "GPU activities")


@pytest.mark.parametrize(
    ("text", "words"),
    [("print(1))", "1 | print(1))"), ("import ctypes; ctypes.string_at(8)", "crash")],
)
async def test_a_failure_is_shown_and_the_app_lives(text, words):
    async with (app := workbench(text)).run_test(size=WIDE) as pilot:
        await pilot.press("f5")
        await sees(pilot, "Failed", words, "F5 Run")
        assert app.bench.state == "idle"


async def test_the_screen_stays_live_under_a_native_flood_and_f5_stops_it():
    async with (app := workbench(FLOOD, "a.cu")).run_test(size=WIDE) as pilot:
        await pilot.press("f5")
        await sees(pilot, "[bold]flood", seconds=400)  # The first CUDA C program builds its libraries.
        await pilot.press("@", "f5")
        await sees(pilot, "Stopped", "@#include")
        assert app.query_one(Log).virtual_size.height <= 2000


async def test_a_rerun_replaces_a_run_that_never_ends_and_inherits_nothing():
    text = "import sys\nprint(sys.argv[1:], hasattr(sys, 'mark'))\nsys.mark = 1\nwhile not sys.argv[1:]: pass"
    async with workbench(text).run_test(size=WIDE) as pilot:
        await pilot.press("f5")
        await sees(pilot, "[] False")
        await pilot.press("alt+a", "7", "enter")
        await sees(pilot, "Finished", "['7'] False")


def test_no_worker_outlives_a_killed_workbench(write_program, eventually):
    program = write_program("open('began', 'w').close()\nsum(range(10**15))")
    driver = f"""
from gputui.device.catalog import load_device
from gputui.files.source import read_source
from gputui.tui.app import Workbench
from gputui.worker.messages import Settings
app = Workbench(read_source({str(program)!r}), Settings(device=load_device()))
app.run(headless=True, auto_pilot=lambda pilot: pilot.press("f5"))
"""
    app = psutil.Popen([sys.executable, "-c", driver], stdin=subprocess.DEVNULL)
    try:
        eventually(Path("began").exists)
        children = app.children(recursive=True)
    finally:
        app.kill()
        app.wait()
    assert children
    eventually(lambda: not any(map(is_alive, children)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_the_real_gpu_is_never_left_silently(monkeypatch):
    monkeypatch.setattr("gputui.hardware.setup.has_driver", lambda: True)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    async with (app := workbench(RACY)).run_test(size=WIDE, notifications=True) as pilot:
        await pilot.press("alt+d", "end", "enter")
        await sees(pilot, "Failed (status 2)", "This computer's GPU", "measured", "NVIDIA's driver")
        assert app.bench.panes.report is None
        await pilot.press("f4")
        await sees(pilot, "Checking and stepping run on the modelled")
        await sees(pilot, "Checked: 1 error", "This computer's GPU")
