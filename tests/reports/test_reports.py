import json

import pytest
from example_profile import GPU, PROFILE, launch
from msgspec.structs import replace

from gputui.files.source import Source
from gputui.problem import Place, Problem
from gputui.profile.document import encode_profile
from gputui.reports.diagnostic import diagnostic
from gputui.reports.nvprof.times import summary_lines
from gputui.reports.table import Style
from gputui.reports.timing import timing_lines, timings
from gputui.reports.units import format_time


@pytest.mark.parametrize(
    ("ns", "text"),
    [
        (0, "0ns"),
        (743, "743ns"),
        (999.6, "1.0000us"),
        (26_016, "26.016us"),
        (999_999, "1.0000ms"),
        (1_210_500, "1.2105ms"),
        (99_999_900, "100.00ms"),
        (3_753_380_000, "3.75338s"),
        (1.5e12, "1500.00s"),
        (None, "-"),
    ],
)
def test_times_are_written_as_nvprof_writes_them(ns, text):
    assert format_time(ns) == text


def test_summary_has_nvprofs_columns():
    assert summary_lines(PROFILE, Style()) == [
        "            Type  Time(%)      Time     Calls       Avg       Min       Max  Name",
        " GPU activities:   75.00%  9.0000us         2  4.5000us     800ns  8.2000us  [CUDA memcpy HtoD]",
        "                   25.00%  3.0000us         2  1.5000us  1.0000us  2.0000us  add(float32[::1])",
        "      API calls:  100.00%  4.0000us         1  4.0000us  4.0000us  4.0000us  cuLaunchKernel",
    ]


def test_an_empty_profile_says_so():
    empty = replace(PROFILE, launches=[], copies=[], calls=[])
    assert summary_lines(empty, Style()) == ["No kernels were profiled.", "No API activities were profiled."]
    assert timing_lines(empty) == []


def test_timings_average_each_kernel_and_each_kind_of_copy():
    assert [(row.name, row.calls, row.times) for row in timings(PROFILE)] == [
        ("add", 2, (1_500, 32_500, 30_000, 36_500, 36_500, 35_000)),
        ("[CUDA memcpy HtoD] pageable", 1, (8_200, 8_211, 8_209, 8_210, None, 10)),
        ("[CUDA memcpy HtoD] pinned", 1, (800, 811, 809, 810, None, 10)),
    ]


def test_two_builds_of_one_kernel_are_told_apart():
    profile = replace(PROFILE, launches=[launch(1, "add(int32)"), launch(1, "add(int64)")], copies=[])
    assert [row.name for row in timings(profile)] == ["add(int32)", "add(int64)"]


def test_the_timing_table_says_whose_figures_they_are_and_why_they_differ():
    lines = timing_lines(PROFILE)
    assert "NVIDIA H100, modelled" in lines[0]
    assert "creating the context 260.00ms" in lines[-1]
    assert "spins" in "".join(lines)
    blocked = timing_lines(replace(PROFILE, sync="block", sampled=True))
    assert "estimated" in blocked[0]
    assert "sleeps" in "".join(blocked)


def test_the_document_stores_a_shared_analysis_once():
    document = json.loads(b"".join(encode_profile(PROFILE)))
    assert (document["format"], document["source"]) == (1, "modelled")
    assert [(row["analysis"], row["counters"]["global_load_requests"]) for row in document["launches"]] == [(0, 8)] * 2
    assert [row["limits"] for row in document["analyses"]] == [{"DRAM": 5}]
    assert document["launches"][0]["block"] == [128, 1, 1]
    assert [(row["direction"], row["pinned"], row["ns"]) for row in document["copies"]][1] == ("HtoD", True, 800)
    assert document["findings"][0]["lines"] == [9, 10]


def test_a_problem_quotes_the_text_that_ran():
    problem = Problem("out-of-bounds", "Too far.", "Guard it.", (Place("unsaved.py", 2),), count=1200)
    assert diagnostic(problem, Source("unsaved.py", "def f():\n    a[i] = 1\n")).plain.split("\n") == [
        "unsaved.py:2: error: Too far. (1,200 times) [out-of-bounds]",
        "     2 | a[i] = 1",
        "  Guard it.",
    ]


def test_a_note_is_one_line_and_users_text_stays_text():
    note = Problem("modelled-clock", "[bold]a\x1b[2Jb\x07", severity="note")
    assert diagnostic(note).plain == "gputui: note: [bold]ab\N{REPLACEMENT CHARACTER}"


def test_an_unchecked_device_says_so():
    assert (
        "modelled, not checked against hardware" in timing_lines(replace(PROFILE, gpu=replace(GPU, checked=False)))[0]
    )
