from example_profile import GPU, PROFILE, launch
from msgspec.structs import replace

from gputui.reports.comparison import devices_table, diff_lines, differences
from gputui.reports.table import Style


def with_kernels(**times):
    return replace(PROFILE, launches=[replace(launch(ns, f"{name}()"), kernel=name) for name, ns in times.items()])


def test_kernels_pair_up_by_name_and_then_by_order():
    groups = differences(with_kernels(naive=900, fill=100), with_kernels(fill=200, tiled=300, check=50))
    assert [(title, rows[0].change) for title, rows in groups] == [
        ("Whole program", "1.82x faster"),
        ("naive -> tiled", "3.00x faster"),
        ("fill", "2.00x slower"),
        ("check (only in B)", ""),
    ]


def test_a_measured_side_explains_what_it_lacks():
    measured = replace(PROFILE, source="measured", launches=[replace(launch(1_500), analysis=None)])
    text = "\n".join(diff_lines(PROFILE, measured, Style()))
    assert "B: add.py (NVIDIA H100, measured)" in text
    assert "metrics are absent" in text


def test_devices_are_set_against_the_fastest():
    old = replace(with_kernels(add=400), device="Old", gpu=replace(GPU, checked=False))
    assert [(row[1], row[5], row[-1]) for row in devices_table([old, with_kernels(add=100)]).rows[:2]] == [
        ("Old", "4.00", "modelled, not checked against hardware"),
        ("NVIDIA H100", "1.00", "modelled"),
    ]
