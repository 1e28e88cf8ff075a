"""The Stepper pane, given steps that are built by hand."""

import struct

from msgspec.structs import replace
from test_warp_pane import shown
from textual.app import App

from gputui.problem import Place
from gputui.profile.stepping import Resume, Seek, SharedArray, Step, Steps, WarpState
from gputui.tui.panes.stepper.pane import StepperPane

ALL, ODD = 2**32 - 1, 0xAAAAAAAA
LANES = tuple(range(32))
FLIPPED = tuple(-lane if lane % 2 else lane for lane in LANES)


def lines(*numbers):
    return frozenset(Place("k.py", number).absolute() for number in numbers)


def step(line, lanes, x, written=None):
    tile = SharedArray("f", struct.pack("256f", *(2.5 * (index == written) for index in range(256))))
    warps = (WarpState("ready", line), WarpState("waiting", 9), WarpState("finished", 10))
    return Step(Place("k.py", line), lanes, {"n": (float("nan"),) * 32, "x": x}, {"tile": tile}, warps)


STEPS = Steps(
    kernel="flip",
    launch=1,
    grid=(2, 2, 1),
    block=(96, 1, 1),
    block_number=0,
    warp=0,
    first=0,
    steps=[step(5, ALL, (None,) * 32), step(7, ODD, LANES), step(8, ALL, FLIPPED), step(9, ALL, FLIPPED, 200)],
    at=0,
    found=True,
    is_last=True,
)


class Host(App):
    def __init__(self, breakpoints=(), **changes):
        super().__init__()
        self.pane, self.steps, self.asked, self.line = StepperPane(), replace(STEPS, **changes), [], None
        self.pane.breakpoints = lines(*breakpoints)

    def compose(self):
        yield self.pane

    def on_mount(self):
        self.pane.show_steps(self.steps)

    def on_stepper_pane_asks(self, asks):
        self.asked.append(asks.request)

    def on_stepper_pane_at(self, at):
        self.line = at.place and at.place.line


async def test_stepping_on_and_back_marks_what_changed():
    async with (app := Host()).run_test() as pilot:
        await pilot.press("s", "s")
        assert (
            app.line == 8
            and "Just changed: x" in shown(app).split("\n")
            and "-1*" in shown(app)
            and " 2*" not in shown(app)
        )
        await pilot.click("#controls Button")
        await pilot.pause()
        assert app.line == 7 and "16 of 32 active" in shown(app) and "(2)*" in shown(app)
        assert "Waiting at the barrier on line 9: 1" in shown(app)
        await pilot.press("s", "s", "s")
        assert (app.line, app.asked) == (9, []) and "last line" in shown(app)


async def test_shared_memory_turns_to_the_page_that_changed():
    async with (app := Host(at=3)).run_test() as pilot:
        assert "128 to 255 of 256" in shown(app) and "2.5*" in shown(app)
        await pilot.press("comma")
        assert "0 to 127 of 256" in shown(app)


async def test_steps_beyond_the_stretch_are_asked_for_once():
    async with (app := Host(first=10, at=13, is_last=False)).run_test() as pilot:
        await pilot.press("s", "s")
        app.pane.show_steps(replace(app.steps, at=10))
        await pilot.press("b")
        assert app.asked == [Seek(0, 0, 14), Seek(0, 0, 9)]


async def test_continuing_tries_this_stretch_then_the_warp_then_later_launches():
    async with (app := Host({8}, is_last=False)).run_test() as pilot:
        await pilot.press("c")
        assert (app.line, app.asked) == (8, [])
        await pilot.press("c")
        app.pane.show_steps(replace(STEPS, at=3, found=False))
        await pilot.pause()
        assert (app.line, app.asked) == (None, [Seek(0, 0, 4, lines(8)), Resume(lines(8))])


async def test_another_warp_opens_on_the_same_line():
    async with (app := Host(at=1)).run_test() as pilot:
        await pilot.press("W")
        app.pane.show_steps(app.steps)
        await pilot.click("#block", offset=(4, 0))
        await pilot.press("end", "4", "enter")
        assert "blocks 0 to 3" in shown(app)
        await pilot.press("end", "3", "enter")
        assert app.asked == [Seek(0, 2, 0, lines(7)), Seek(3, 0, 0, lines(7))]


async def test_a_warp_without_steps_can_be_left():
    async with (app := Host(steps=[], at=-1, found=False)).run_test() as pilot:
        await pilot.press("s", "b", "full_stop")
        assert "runs no line" in shown(app)
        await pilot.press("n", "n")
        assert app.asked == [Resume(None)]


def test_picture(snap_compare):
    assert snap_compare(Host(at=2), terminal_size=(85, 34))
