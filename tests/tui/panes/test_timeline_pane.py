import pytest
from msgspec.structs import replace
from textual.events import MouseScrollUp
from timed_example import EMPTY, MEASURED, PROFILE, READY, US, OnePane, call, copy, launch

from gputui.tui.panes.timeline.chart import Chart
from gputui.tui.panes.timeline.lanes import Lane
from gputui.tui.panes.timeline.pane import TimelinePane


def view_us(app):
    return [(time - READY) / US for time in app.query_one(Chart).view]


def test_a_lane_finds_a_long_item_behind_a_short_one():
    lane = Lane("Host", [call("long", 0, 100, 1), call("short", 10, 5, 2)])
    assert [lane.within(READY + at * US, READY + (at + 1) * US) for at in (-5, 10, 50, 100)] == [None, 1, 0, None]


async def test_it_opens_on_the_kernels_and_not_on_the_context_or_the_compiler():
    app = OnePane(TimelinePane, replace(PROFILE, copies=[copy("HtoD", -100_000, 500, 10)]))
    async with app.run_test(size=(78, 16)) as pilot:
        start, end = view_us(app)
        assert 100 < start < 128 and 260 < end < 300
        await pilot.press("g")
        assert -110_000 < view_us(app)[0] < -100_000
        await pilot.press("w")
        assert "creating the context" in app.text()


async def test_zoom_and_pan_by_key_and_by_mouse():
    app = OnePane(TimelinePane)
    async with app.run_test(size=(78, 16)) as pilot:
        start, end = view_us(app)
        await pilot.press("plus")
        left, right = view_us(app)
        assert start < left < 160 and 260 < right < end
        await pilot.press("d")
        assert view_us(app)[0] == pytest.approx(left + (right - left) / 4)
        await pilot.press("a")
        await pilot.mouse_down(offset=(50, 6))
        await pilot.hover(offset=(40, 6))
        await pilot.mouse_up(offset=(40, 6))
        assert view_us(app)[0] == pytest.approx(left + (right - left) * 10 / 63)
        chart = app.query_one(Chart)
        chart.post_message(MouseScrollUp(chart, 40, 5, 0, 0, 0, False, False, False))
        await pilot.pause()
        assert view_us(app)[1] - view_us(app)[0] == pytest.approx((right - left) / 1.6)


async def test_an_item_shows_its_details_and_jumps_to_its_line():
    app = OnePane(TimelinePane)
    async with app.run_test(size=(78, 16)) as pilot:
        await pilot.press("enter", "down")
        assert "[b]scale  50.000us" in app.text()
        await pilot.press("enter", "up", "left")
        assert "1.0000MB at 10.851GB/s, pageable" in app.text()
        spot = app.find("cuMemcpyDtoH")
        await pilot.click(offset=spot)
        assert app.jumps == [11, 12]
        await pilot.click(offset=spot)
        assert app.jumps == [11, 12, 13]


async def test_the_lanes_scroll_to_keep_the_selection_in_view():
    app = OnePane(TimelinePane, replace(PROFILE, launches=[launch("add", 0, 10 + n, 1, stream=n) for n in range(500)]))
    async with app.run_test(size=(78, 16)) as pilot:
        assert "▶ Stream 499" in app.text()
        await pilot.resize_terminal(78, 6)
        await pilot.pause()
        assert "▶ Stream 499" in app.text()
        assert sum(row[3:].startswith(("Stream", "Copy")) for row in app.rows()) == 2


@pytest.mark.parametrize(("profile", "says"), [(None, "Press F5"), (EMPTY, "no CUDA calls"), (MEASURED, "measured")])
async def test_a_run_with_little_to_show(profile, says):
    app = OnePane(TimelinePane, profile)
    async with app.run_test(size=(40, 12)) as pilot:
        await pilot.press("plus", "right", "down", "f", "g", "enter")
        await pilot.click(offset=(20, 4))
        assert says in app.text()


def test_picture(snap_compare):
    assert snap_compare(OnePane(TimelinePane), terminal_size=(85, 22))
