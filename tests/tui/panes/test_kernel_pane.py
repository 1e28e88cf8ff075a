"""The Kernel pane, drawn from a profile that is built by hand."""

from functools import partial

import pytest
from msgspec.structs import replace
from test_warp_pane import ANALYSIS, PROFILE, Host, launch, report, shown
from textual.widgets import Static

from gputui.profile.analysis import Bottleneck, Counters
from gputui.reports.labels import NOT_ANALYSED
from gputui.reports.metrics import Subject
from gputui.tui.panes.choices import MOST_SHAPES, choices
from gputui.tui.panes.kernel.drawings import limits, waves
from gputui.tui.panes.kernel.pane import KernelPane
from gputui.tui.panes.kernel.roofline import roofline


def drawn(drawing, of, width=76):
    return "\n".join(line.plain for line in drawing(Subject(of, of.analysis, PROFILE.gpu), width))


async def test_the_costliest_kernel_is_explained():
    async with Host(KernelPane(), report()).run_test() as pilot:
        text = shown(pilot.app)
        assert "▶ DRAM" in text and "only moving fewer bytes will help" in text
        assert "50% possible, 45% achieved" in text and "Capped by shared memory." in text
        assert "modelled" in text


async def test_the_kernel_follows_the_cursor_and_the_keys_and_outlasts_a_rerun():
    async with Host(pane := KernelPane(), report()).run_test() as pilot:
        pane.follow_cursor(6)
        assert pane.chosen.name == "[b]odd"
        pane.show(report())
        await pilot.pause()
        assert pane.chosen.name == "[b]odd"
        await pilot.press("n", "g")
        assert (pane.chosen.name, pilot.app.jumps) == ("turn", [3])


async def test_a_metric_is_explained():
    async with Host(pane := KernelPane(), report()).run_test() as pilot:
        await pilot.press("m", "down")
        assert "a warp did not split" in pane.query_one("#meaning", Static).content.plain


@pytest.mark.parametrize(("launches", "says"), [([], "No kernel was launched"), ([launch("k", 9, None)], NOT_ANALYSED)])
async def test_nothing_to_draw_is_said(launches, says):
    async with Host(KernelPane(), report(launches=launches)).run_test() as pilot:
        assert says in shown(pilot.app)


def test_a_tiny_kernel_is_held_back_by_the_floor():
    tiny = launch("k", 1_200, replace(ANALYSIS, limits={Bottleneck.DRAM: 100}))
    assert "Held back by starting and ending" in drawn(limits, tiny)


def test_the_last_wave_leaves_sms_idle():
    text = drawn(waves, replace(launch("k", 9, ANALYSIS), grid=(83, 1, 1)))
    assert "Each of waves 1 to 2  40 blocks" in text and "▂ ▂ ▂ · · · · · · ·" in text and "7 SMs idle" in text


@pytest.mark.parametrize(
    ("counts", "says"),
    [
        ({"flops_single": 50_000, "dram_read_bytes": 100_000}, "50 GFLOP/s at 0.5 FLOP/byte: 50% of the roof"),
        ({"flops_double": 25_000}, "25 GFLOP/s with all its data in the caches: 25% of the roof"),
        ({"flops_single": 1, "dram_read_bytes": 10**12}, "at 1e-12 FLOP/byte"),
        ({"flops_single": 10**12, "dram_read_bytes": 1}, "1,000,000,000 GFLOP/s"),
    ],
)
def test_the_roofline_places_the_launch(counts, says):
    text = drawn(partial(roofline, {}), launch("k", 1_000, replace(ANALYSIS, counters=Counters(**counts))))
    assert says in text and text.count("●") == 2


def test_a_kernel_of_many_shapes_leaves_room_for_others():
    shapes = [replace(launch("k", 10 + size, ANALYSIS), grid=(size, 1, 1)) for size in range(1, 500)]
    found = choices(replace(PROFILE, launches=[*shapes, launch("other", 1, ANALYSIS)]), "k.py")
    assert [each.name for each in found] == ["k"] * MOST_SHAPES + ["other"]


def test_picture(snap_compare):
    assert snap_compare(Host(KernelPane(), report()), terminal_size=(85, 58))
