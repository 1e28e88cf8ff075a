"""Activity records captured on an H100, as profiles.

scale.trace is of CUDA C: a memset and a synchronise; a pinned copy; a launch and a synchronise; a launch between
events, which the program read as 22,496 ns apart; two launches in a row; and a pageable copy back.
add.trace is of Numba: a copy; a launch on line 11 and a synchronise; a launch between events on line 15; a copy back.
"""

from pathlib import Path

import pytest

from gputui.hardware.conversion import profile_of
from gputui.hardware.names import kernel_names
from gputui.hardware.records import Trace
from gputui.hardware.setup import InstalledGpu
from gputui.profile.document import encode_profile
from gputui.profile.profile import Gpu
from gputui.profile.saved import read_profile
from gputui.reports.audit import audit_lines
from gputui.reports.table import Style
from gputui.reports.timing import timing_lines

H100 = Gpu(
    compute_capability=(9, 0),
    sms=132,
    mhz=1980,
    gflops_single=66908.16,
    gflops_double=33454.08,
    dram_rate=3352.32,
    checked=False,
)


def trace(name):
    return Trace((Path(__file__).parent / "traces" / f"{name}.trace").read_text().splitlines(keepends=True))


def converted(records, **options):
    return profile_of(records, InstalledGpu("NVIDIA H100 80GB HBM3", H100, 13), ("a.py",), 1, **options)


def test_launches_copies_and_calls():
    profile = converted(trace("scale"))
    assert [(each.signature, each.grid, each.block) for each in profile.launches] == [
        (kernel_names("_Z5scalePfi")[1], (4096, 1, 1), (256, 1, 1))
    ] * 4
    assert all(8_000 < launch.ns < 11_000 for launch in profile.launches)
    assert [(copy.direction, copy.bytes, copy.pinned) for copy in profile.copies] == [
        ("memset", 4 << 20, False),
        ("HtoD", 4 << 20, True),
        ("DtoH", 4 << 20, False),
    ]
    names = {call.correlation: call.name for call in profile.calls}
    assert {names[launch.correlation] for launch in profile.launches} == {"cudaLaunchKernel"}
    assert "creating the context" in [setup.what for setup in profile.setups]


def test_a_stopwatch_is_filled_only_where_the_program_gave_it_an_occasion():
    synced, between_events, *in_a_row = converted(trace("scale")).launches
    assert synced.timers.events is None
    assert synced.timers.synced > max(synced.ns, synced.timers.returns)
    assert synced.timers.clock == pytest.approx(synced.timers.synced, rel=0.1)
    assert between_events.timers.events == pytest.approx(22_496, rel=0.15)
    assert [(each.timers.synced, each.timers.clock, each.timers.events) for each in in_a_row] == [(None,) * 3] * 2


def test_python_has_lines_and_an_empty_column_says_why():
    profile = converted(trace("add"))
    assert [(launch.kernel, launch.place.line) for launch in profile.launches] == [("add", 11), ("add", 15)]
    lines = timing_lines(profile)
    assert "measured" in lines[0]
    assert next(line for line in lines if "HtoD" in line).split().count("-") == 4
    assert any("empty unless the program records events" in line for line in lines)


def test_unfinished_work_is_left_out_with_a_warning():
    records = trace("add")
    records.works = [work._replace(end=0) for work in records.works]
    profile = converted(records)
    assert (profile.launches, [found.kind for found in profile.findings]) == ([], ["unfinished-work"])


def test_nothing_is_kept_until_the_profiler_is_started():
    records = trace("scale")
    records.calls = [c._replace(name="cudaProfilerStart") if "Elapsed" in c.name else c for c in records.calls]
    profile = converted(records, from_start=False)
    assert (len(profile.launches), len(profile.copies)) == (2, 1)


@pytest.mark.parametrize("name", ["add", "scale"])
def test_a_measured_profile_takes_the_usual_paths(gputui, tmp_path, name):
    profile, saved = converted(trace(name)), tmp_path / "saved.json"
    saved.write_bytes(b"".join(encode_profile(profile)))
    assert read_profile(str(saved)) == profile
    sections = [f"--print-{what}" for what in ("summary", "gpu-trace", "api-trace", "timing", "resources", "advice")]
    for words in (["prof", "-i", saved, *sections, "--trace-json", tmp_path / "t"], ["diff", "--csv", saved, saved]):
        done = gputui(*words)
        assert done.returncode == 0, done.stderr
        assert "measured" in done.stdout + done.stderr
        assert name in done.stdout + done.stderr


def test_the_audit_gives_the_models_error():
    slower = trace("scale")
    slower.works = [work._replace(end=2 * work.end - work.start) for work in slower.works]
    lines = audit_lines(converted(slower), converted(trace("scale")), Style())
    assert [line.split()[3] for line in lines[2:-1]] == ["+100.0"] * 4
    assert "100.0%" in lines[-1]
