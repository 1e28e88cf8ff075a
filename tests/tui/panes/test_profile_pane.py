import pytest
from msgspec.structs import replace
from timed_example import EMPTY, MEASURED, PROFILE, US, OnePane, launch

from gputui.kinds import AdviceKind
from gputui.problem import Place
from gputui.reports.advice import Advice
from gputui.tui.panes.profile.pane import ProfilePane
from gputui.tui.panes.profile.split import split

SLOWER = replace(PROFILE, launches=[launch("naive", 160, 300, 11), launch("[b]scale", 500, 25, 12)])


@pytest.fixture
def advice(monkeypatch):
    given = [
        Advice(
            kind=AdviceKind.BANK_CONFLICTS,
            title="Bank conflicts",
            evidence="32 passes.",
            remedy="Pad [b]it.",
            place=Place("add.py", 4),
        ),
        Advice(kind=AdviceKind.BANK_CONFLICTS, title="Idle lanes", evidence="Half are idle.", place=Place("add.py", 6)),
    ]
    monkeypatch.setattr("gputui.tui.panes.profile.pane.advise", lambda profile: given)


def test_overhead_counts_only_while_the_gpu_is_idle():
    queued = replace(PROFILE, copies=[], launches=[launch("add", at, 100, 1) for at in (0, 101, 300)])
    assert split(queued) == {"kernels": 300 * US, "copies": 0, "overhead": (35 + 1 + 35) * US}


async def test_the_tables_sort_by_key_and_by_mouse():
    app = OnePane(ProfilePane)

    def order():
        return sorted(("add ", "[b]scale", "HtoD]"), key=lambda name: app.find(name)[1])

    async with app.run_test(size=(85, 40)) as pilot:
        assert order() == ["add ", "HtoD]", "[b]scale"]
        await pilot.press("r")
        assert order() == ["[b]scale", "HtoD]", "add "]
        await pilot.click(offset=app.find("GPU activities"))
        assert order() == ["HtoD]", "[b]scale", "add "]
        await pilot.click(offset=app.find("Calls"))
        assert "▼Calls" in app.text()
        assert app.find("cuLaunchKernel")[1] < app.find("cuMemcpyDtoH")[1]
        await pilot.press("s")
        assert "▼Avg" in app.text()


async def test_advice_jumps_to_its_line(advice):
    app = OnePane(ProfilePane)
    async with app.run_test(size=(85, 30)) as pilot:
        await pilot.press("a", "a", "enter")
        await pilot.click(offset=app.find("Pad [b]it."))
        assert app.jumps == [6, 4]


async def test_the_change_since_the_previous_run_follows_a_renamed_kernel():
    app = OnePane(ProfilePane, previous=SLOWER)
    async with app.run_test(size=(85, 30)) as pilot:
        await pilot.pause()
        assert "300.00us → 100.00us  ▼ 3.00x faster" in app.rows()[app.find("naive → add")[1]]
        assert "25.000us → 50.000us  ▲ 2.00x slower" in app.text()
        assert "all copies" not in app.text()


async def test_a_long_run_gets_its_advice_without_holding_up_the_tables(advice):
    app = OnePane(ProfilePane, replace(PROFILE, launches=PROFILE.launches * 2000))
    async with app.run_test(size=(85, 30)) as pilot:
        assert "2000" in app.text()
        await app.workers.wait_for_complete()
        await pilot.pause()
        assert "Bank conflicts" in app.text()


@pytest.mark.parametrize(("profile", "says"), [(None, "Press F5"), (EMPTY, "No kernels"), (MEASURED, "measured")])
async def test_a_run_with_little_to_show(profile, says):
    app = OnePane(ProfilePane, profile, previous=PROFILE)
    async with app.run_test(size=(40, 12)) as pilot:
        await pilot.press("s", "r")
        assert says in app.text()
        assert "overhead" not in app.text()


def test_picture(snap_compare, advice):
    assert snap_compare(OnePane(ProfilePane, previous=SLOWER), terminal_size=(85, 30))
