"""What only a real GPU can show."""

import json
from pathlib import Path
from statistics import median

import pytest

from gputui.hardware.setup import find_gpu
from gputui.problem import Refusal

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
