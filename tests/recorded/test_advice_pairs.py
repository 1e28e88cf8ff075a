"""Each rule speaks before its remedy and not after, and promises what an H100 gave."""

import json

import pytest
from advice_pairs import FOLDER, PAIRS, version

from gputui.device.catalog import load_device
from gputui.folders import LESSONS as COURSE
from gputui.kinds import AdviceKind
from gputui.profile.analysis import Bottleneck
from gputui.reports.advice import advise
from gputui.reports.advice.value import LESSONS, VERDICTS
from gputui.reports.advice.verdicts import TO_TRY
from gputui.runtime.settings import Settings
from gputui.worker.messages import Job
from gputui.worker.process import Worker
from gputui.worker.program import language_of
from gputui.worker.run import Run

RECORDED = json.loads((FOLDER / "recorded.json").read_text(encoding="utf-8"))["pairs"]
WITHOUT_A_PAIR = {*VERDICTS, "unsynchronised-timing", "timed-first-call", "page-migration"}
"""The last has not been recorded, and the others promise no gain."""
HOSTS_OWN_SPEED = "pageable-copies.cu"
"""The recording's host copied pageable memory twice as fast as the one that the model follows."""


def advice_for(path, after):
    job = Job(version(path, after), Settings(device=load_device("h100"), host_time=False), timeout=300)
    *_, finished = Run(Worker(language_of(str(path)), captured=True), job)
    assert finished.status == 0
    return {each.kind: each for each in advise(finished.profile)}


@pytest.mark.slow
@pytest.mark.parametrize("path", PAIRS, ids=lambda path: path.name)
def test_a_rule_keeps_its_promise(path):
    kind = path.name.partition(".")[0]
    advice = advice_for(path, 0)[kind]
    assert kind not in advice_for(path, 1)
    before, after = RECORDED[path.name]["kernels_ns" if advice.kernel else "span_ns"]
    promised, real = (advice.now / advice.best, before / after) if advice.kernel else (advice.gain, before - after)
    if path.name == HOSTS_OWN_SPEED and promised > 2 * real:
        pytest.xfail(f"{promised / real:.1f} times the recorded gain")
    assert real / 2 <= promised <= 2 * real


def test_every_rule_has_a_pair():
    assert {path.name.partition(".")[0] for path in PAIRS} == set(AdviceKind) - WITHOUT_A_PAIR


def test_all_advice_has_a_lesson_and_every_limit_something_to_try():
    assert set(LESSONS) == set(AdviceKind)
    assert all((COURSE / lesson / "lesson.toml").is_file() for lesson in LESSONS.values())
    assert set(TO_TRY) == set(Bottleneck)
