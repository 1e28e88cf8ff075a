"""What only a real GPU can show."""

import asyncio
import json
from pathlib import Path
from statistics import median

import pytest

from gputui.device.catalog import load_device
from gputui.files.source import read_source
from gputui.hardware.setup import find_gpu
from gputui.problem import Refusal
from gputui.runtime.settings import Settings
from gputui.tui.app import Workbench
from gputui.tui.bench.view import WorkbenchView
from gputui.tui.keys import Tab

pytestmark = pytest.mark.gpu
RECORDED = Path(__file__).parents[1] / "recorded"


@pytest.fixture(autouse=True, scope="module")
def card():
    try:
        return find_gpu()
    except Refusal as refusal:
        pytest.skip(str(refusal))


@pytest.mark.parametrize("pattern", ["python/*.py", "cuda/*.cu"])
def test_kernel_times_match_the_recordings(gputui, card, tmp_path, pattern):
    if card.name != "NVIDIA H100 80GB HBM3":
        pytest.skip("the recordings are of an H100")
    errors = []
    for program in sorted(RECORDED.glob(pattern))[:10]:
        done = gputui("prof", "--gpu", "--json", tmp_path / "profile.json", program)
        recording = json.loads(program.with_suffix(".json").read_text())
        assert (done.returncode, done.stdout) == (0, recording["stdout"]), done.stderr
        launches = json.loads((tmp_path / "profile.json").read_text())["launches"]
        for ours, theirs in zip(launches, recording["launches"], strict=True):
            assert [ours[key] for key in ("kernel", "grid", "block")] == [
                theirs[key] for key in ("kernel", "grid", "block")
            ]
            errors.append(abs(ours["ns"] / theirs["ns"] - 1))
    print(f"{pattern}: median error {median(errors):.2%} over {len(errors)} launches")
    assert median(errors) < 0.05


def test_timing_alone_fills_every_column(gputui, tmp_path):
    done = gputui("prof", "--gpu", "--time-alone", "--json", tmp_path / "p.json", RECORDED / "cuda/streams_overlap.cu")
    profile = json.loads((tmp_path / "p.json").read_text())
    assert profile["timed_alone"] and "none overlapped" in done.stderr
    assert "cuEventElapsedTime" not in done.stderr
    for work in profile["launches"] + profile["copies"]:
        assert None not in work["timers"].values()
        assert work["timers"]["synced"] >= work["ns"]


def test_the_workbench_times_alone():
    app = Workbench(read_source(str(RECORDED / "cuda/reduction_ladder.cu")), Settings(device=load_device()))

    async def drive():
        async with app.run_test(size=(150, 45)) as pilot:
            await pilot.press("alt+d", "end", "enter")
            view = app.screen.query_one(WorkbenchView)
            for _ in range(600):
                await pilot.pause(0.1)
                if view.state == "idle" and (profile := view._last_whole) and profile.source == "measured":
                    await view.panes.reveal(Tab.TIMERS)
                    await pilot.pause(0.5)
                    return profile, app.export_screenshot()
        raise TimeoutError

    profile, picture = asyncio.run(drive())
    assert profile.timed_alone and "measured" in picture and "overlap" in picture
