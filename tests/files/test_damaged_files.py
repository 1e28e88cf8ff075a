"""Whatever is done to a stored file, it is refused by name or gives a value that the rest of gputui can use."""

import copy
import json
import math
import re
import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gputui.course.checking.judging import Evidence, judge
from gputui.course.checking.verdict import Verdict
from gputui.course.format import load_course
from gputui.course.learning.checklist import items_of, lettered
from gputui.course.learning.workspace import Workspace
from gputui.device import demand, model
from gputui.device.catalog import load_device
from gputui.device.describe import list_lines, query_lines
from gputui.device.occupancy import occupancy
from gputui.device.transfer import copy_ns
from gputui.problem import Refusal
from gputui.profile.saved import read_profile
from gputui.reports.advice import advice_lines
from gputui.reports.comparison import diff_lines
from gputui.reports.listing import listing_lines
from gputui.reports.nvprof.counters import counter_lines
from gputui.reports.nvprof.times import api_trace_lines, gpu_trace_lines, summary_lines
from gputui.reports.perfetto import encode_trace
from gputui.reports.readings import request_for
from gputui.reports.resources import resource_lines
from gputui.reports.table import Style
from gputui.reports.timing import timing_lines

SAMPLES = Path(__file__).parents[1] / "released" / "format-1"
PROFILE = read_profile(SAMPLES / "profile.json")
MISSING, DEEP = "<missing>", "<deep>"
NUMBERS = [0, 1, -1, 0.5, 5e-324, 1e-6, 1e6, 2**31, 2**62, 10**30, 1e308, math.nan, math.inf]
TEXTS = ["", " ", "\0", "[/b]\x1b[2J\n", "x" * 5000, "../..", "a{99999999999}", "加"]
ODD = [MISSING, DEEP, None, True, [], [0], [[]], {}, {"x": 1}, *NUMBERS, *TEXTS]


def use_profile():
    profile, style = read_profile("profile.json"), Style()
    for report in (summary_lines, gpu_trace_lines, api_trace_lines):
        report(profile, style)
    for what in ("metric", "event"):
        counter_lines(profile, what, [request_for(what, "all")], style)
    timing_lines(profile)
    resource_lines(profile)
    listing_lines(profile, None)
    advice_lines(profile, None)
    diff_lines(PROFILE, profile, style)
    diff_lines(profile, PROFILE, style)
    json.loads(b"".join(encode_trace(profile)))


def use_device():
    device = load_device("device.toml")
    list_lines({"mine": device})
    query_lines(device)
    blocks = model.Blocks(1000, occupancy(device, device.limits.threads_per_block, 16, 0), 1e6, 1e3, [], [])
    times = [copy_ns(device, way, 1 << 24, False) for way in ("HtoD", "DtoH", "DtoD")]
    for space in ("global", "shared", "constant", "mapped"):
        requests = demand.Requests(space, "load", 1, 128, 4, 1, 1, waits=1, l2_sectors=4, l2_lines=1, dram_read=128)
        asked = demand.instruction_demand(device, demand.InstructionMix(1, 1, 1, 1)) | demand.memory_demand(
            device, requests
        )
        times += [
            demand.memory_latency(device, requests),
            model.duration(device, model.limits(device, asked, blocks, {})),
        ]
    assert all(0 <= time < 2**63 for time in times)


def use_course():
    work = Workspace(load_course("course"), Path("work"))
    for lesson in work.course.lessons:
        goals = judge(lesson, Evidence("python", "", profile=PROFILE, output="done"))
        assert len(items_of(lesson, Verdict(goals, "checked"))) == len(lesson.goals)
        assert lesson.prediction is None or len(lettered(lesson.prediction)) == len(lesson.prediction.choices)
        assert lesson.entry is None or lesson.entry.name in lesson.entry.declaration("cuda")
        work.text(lesson)
        work.standing(lesson)
        work.hints(lesson)
    if work.progress.trouble:
        raise Refusal(work.progress.trouble)


USES = {
    "profile.json": use_profile,
    "device.toml": use_device,
    "course/course.toml": use_course,
    "course/double/lesson.toml": use_course,
    "work/.progress.json": use_course,
}
each_file = pytest.mark.parametrize("name", USES)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=HealthCheck)


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "samples"))


def fields_of(name):
    return (tomllib if name.endswith(".toml") else json).loads((SAMPLES / name).read_text(encoding="utf-8"))


def places(value, path=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield (*path, key)
        yield from places(value[key], (*path, key))


def changed(name, place, value):
    table = fields = fields_of(name)
    for key in place[:-1]:
        table = table[key]
    if value == MISSING or (value is None and name.endswith(".toml")):
        del table[place[-1]]
    else:
        table[place[-1]] = copy.deepcopy(value)
    text = (tomli_w if name.endswith(".toml") else json).dumps(fields)
    return text.replace(f'"{DEEP}"', "[" * 5000 + "]" * 5000).encode()


def refusal_of(name, data):
    Path(name).write_bytes(data)
    try:
        USES[name]()
    except Refusal as refusal:
        assert refusal.problem.advice
        assert re.search(r"\.(toml|json)|^work holds", refusal.problem.message)
        return refusal.problem.message
    return None


@each_file
def test_the_undamaged_file_is_used(name):
    assert refusal_of(name, (SAMPLES / name).read_bytes()) is None


def test_sectors_without_requests_break_no_report():
    place = ("analyses", 0, "lines", 0, "counters", "global_load_sectors")
    assert refusal_of("profile.json", changed("profile.json", place, 1)) is None


@each_file
@seeded
@given(st.data())
def test_any_value_in_any_place(name, data):
    place = data.draw(st.sampled_from(list(places(fields_of(name)))))
    refusal_of(name, changed(name, place, data.draw(st.sampled_from(ODD))))


@each_file
@seeded
@given(st.floats(0, 1), st.sampled_from([0, 1, 20, 1 << 20]), st.binary(max_size=4))
def test_any_bytes_cut_out_or_put_in(name, share, cut, added):
    data = (SAMPLES / name).read_bytes()
    at = int(share * len(data))
    refusal_of(name, data[:at] + added + data[at + cut :])


def test_a_profile_opens_with_a_kind_of_finding_from_a_later_release(tmp_path):
    document = json.loads((SAMPLES / "profile.json").read_text(encoding="utf-8"))
    document["findings"] = [{"kind": "not-invented-yet", "message": "Something new."}]
    (path := tmp_path / "later.json").write_text(json.dumps(document), encoding="utf-8")
    assert [f"{finding.kind}" for finding in read_profile(str(path)).findings] == ["not-invented-yet"]
