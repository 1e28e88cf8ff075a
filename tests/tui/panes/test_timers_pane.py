import pytest
from msgspec.structs import replace
from timed_example import EMPTY, MEASURED, PROFILE, US, OnePane, launch

from gputui.tui.panes.timers.pane import TimersPane

BLOCKING = replace(PROFILE, sync="block", launches=[launch("add", 160, 100, 11, clock=40 * US)])


def moments_spanned(app, method):
    """The numbers of the moments that stand over the ends of a method's line."""
    rows = app.rows()
    numbers = rows[app.find("Host")[1] - 1]
    return "".join(numbers[x] for x, cell in enumerate(rows[app.find(method)[1]]) if cell in "┣┫")


@pytest.mark.parametrize("us", [1, 100, 1_000_000])
async def test_each_method_spans_its_own_moments_however_long_the_kernel(us):
    app = OnePane(TimersPane, replace(PROFILE, launches=[launch("add", 160, us, 11)]))
    async with app.run_test(size=(78, 16)):
        assert "2 control returns" in app.text()
        assert "5 the synchronise returns" in app.text()
        spans = [moments_spanned(app, name) for name in ("Profiler", "no sync", "with sync", "clock()", "overhead")]
        assert spans == ["34", "12", "15", "15", "1345"]


async def test_clock_misses_a_blocking_wait():
    app = OnePane(TimersPane, BLOCKING)
    async with app.run_test(size=(78, 16)) as pilot:
        assert "sleeps" in app.text()
        assert moments_spanned(app, "clock()") == "12 5"
        await pilot.press("w")
        assert app.syncs == ["spin"]


async def test_choosing_by_key_and_by_mouse_outlasts_a_rerun():
    app = OnePane(TimersPane)
    async with app.run_test(size=(85, 30)) as pilot:
        await pilot.press("n")
        assert "[b]scale  1 call" in app.text()
        await pilot.click(offset=app.find("[DtoH]"))
        await pilot.click(offset=app.find("Waits"))
        assert app.syncs == ["block"]
        app.pane.show(app.report)
        await pilot.pause()
        assert "[CUDA memcpy DtoH] pageable  1 call" in app.text()
        assert "4 control returns" in app.text()


@pytest.mark.parametrize(("profile", "says"), [(None, "Press F5"), (EMPTY, "No kernels"), (MEASURED, "does not hold")])
async def test_a_run_with_little_to_show(profile, says):
    app = OnePane(TimersPane, profile)
    async with app.run_test(size=(40, 12)) as pilot:
        await pilot.press("n", "p")
        assert says in app.text()


def test_picture(snap_compare):
    assert snap_compare(OnePane(TimersPane, BLOCKING), terminal_size=(85, 30))
