"""The Warp pane, drawn from a profile that is built by hand."""

import pytest
from msgspec.structs import replace
from textual.app import App
from textual.widgets import Static

from gputui.files.source import Source
from gputui.problem import Place
from gputui.profile.analysis import Analysis, Bottleneck, Counters, Line, Occupancy, Request
from gputui.profile.profile import Gpu, Launch, Profile, Timers
from gputui.reports.labels import NOT_ANALYSED
from gputui.tui.drawing import Figure
from gputui.tui.panes.pane import Report
from gputui.tui.panes.warp.drawings import request
from gputui.tui.panes.warp.pane import WarpPane

SOURCE = Source("k.py", "def turn(t):\n    x = lane()\n    t[x, b] = tile[x, b]\n\ndef odd(a):\n    a[i] = 1\n")


def strided(space, stride, *, sectors=0, passes=1, size=4, access="load", start=0):
    return Request(space, access, size, tuple(start + lane * stride for lane in range(32)), sectors, passes)


def line(number, share, lanes, *requests):
    counts = Counters(warp_instructions=10, thread_instructions=10 * lanes.bit_count())
    return Line(Place("k.py", number), share, Bottleneck.DRAM, counts, lanes, requests)


def launch(name, ns, analysis):
    when = {"start": 0, "stream": 7, "correlation": 1, "place": None, "timers": Timers(*[None] * 5)}
    shape = {"grid": (93, 1, 1), "block": (32, 8, 1), "registers": 16, "static_shared": 49_152, "dynamic_shared": 0}
    return Launch(kernel=name, signature=f"{name}()", ns=ns, analysis=analysis, **when, **shape)


TURN = line(3, 0.9, 2**32 - 1, strided("shared", 16, passes=4), strided("global", 8, sectors=8, access="store"))
ANALYSIS = Analysis(
    counters=Counters(flops_single=400_000, dram_read_bytes=1_600_000),
    limits={Bottleneck.DRAM: 8_000, Bottleneck.L1: 3_000, Bottleneck.ISSUE: 500},
    occupancy=Occupancy(4, 32, 64, {"blocks": 32, "warps": 8, "registers": 16, "shared memory": 4}),
    achieved_occupancy=0.45,
    busy_sms=0.9,
    local_bytes=0,
    spilled_bytes=0,
    lines=(line(2, 0.1, 2**32 - 1), TURN),
)
ODD = replace(ANALYSIS, lines=(line(6, 1.0, 0xAAAAAAAA, strided("constant", 4, passes=32)),))
GPU = Gpu(
    compute_capability=(9, 0), sms=10, mhz=1000, gflops_single=900, gflops_double=100, dram_rate=200, checked=True
)
PROFILE = Profile(
    command=("k.py",),
    pid=1,
    device="Small GPU",
    gpu=GPU,
    source="modelled",
    sync="spin",
    launches=[launch("[b]odd", 8_500, ODD), launch("turn", 9_000, ANALYSIS)],
    **{name: [] for name in ("copies", "calls", "setups", "findings")},
)


def report(**changes):
    return Report(replace(PROFILE, **changes), SOURCE)


class Host(App):
    def __init__(self, pane, report, cursor=1):
        super().__init__()
        self.pane, self.report, self.cursor, self.jumps = pane, report, cursor, []

    def compose(self):
        yield self.pane

    def on_mount(self):
        self.pane.show(self.report)
        self.pane.follow_cursor(self.cursor)

    def on_jump_to(self, jump):
        self.jumps.append(jump.place.line)


def shown(app):
    widgets = (each for each in app.screen.walk_children() if isinstance(each, Figure | Static) and each.display)
    return "\n".join(str(each.render()) for each in widgets)


def drawn(asked, generation=9):
    return "\n".join(each.plain for each in request(asked, generation, 76))


async def test_the_line_under_the_cursor_is_drawn():
    async with Host(pane := WarpPane(), report(), cursor=3).run_test() as pilot:
        assert "t[x, b] = tile[x, b]" in shown(pilot.app) and "4-way conflict" in shown(pilot.app)
        pane.follow_cursor(6)
        await pilot.pause()
        text = shown(pilot.app)
        assert "16 of 32 active" in text and "○ ● ○ ●" in text and "[b]odd" in text and "modelled" in text


async def test_the_costliest_lines_are_offered_and_the_keys_visit_each_access():
    async with Host(WarpPane(), report(), cursor=4).run_test() as pilot:
        await pilot.click("#costliest", offset=(3, 1))
        await pilot.press("n", "n", "p")
        assert pilot.app.jumps == [3, 6, 3, 6]


async def test_kernels_that_share_a_line_take_turns():
    padded = replace(ANALYSIS, lines=(line(3, 1.0, 1, strided("shared", 132)),))
    both = report(launches=[launch("tiled", 9, ANALYSIS), launch("padded", 5, padded)])
    async with Host(WarpPane(), both, cursor=3).run_test() as pilot:
        await pilot.press("k")
        assert "no conflict" in shown(pilot.app)


@pytest.mark.parametrize(
    ("given", "says"),
    [
        (None, "Run the program"),
        (report(launches=[]), "No kernel"),
        (report(launches=[launch("k", 1, None)]), NOT_ANALYSED),
    ],
)
async def test_nothing_to_draw_is_said(given, says):
    async with Host(WarpPane(), given).run_test() as pilot:
        await pilot.press("n", "k")
        assert says in shown(pilot.app)


@pytest.mark.parametrize(
    ("asked", "generation", "says"),
    [
        (strided("global", 4, sectors=4), 9, ["✓ coalesced: 4 sectors, 100%", "████████ ████████", "0-7      8-15"]),
        (strided("global", 4096, sectors=32), 9, ["✗ 32 sectors where 4 would do", "█░░░░░░░⋯█░░░░░░░"]),
        (strided("global", 4, sectors=5, start=4), 9, ["5 sectors where 4", "░███████ ████████"]),
        (strided("global", 4, sectors=32, start=4), 1, ["32 sectors where 4", "They touch 5 sectors"]),
        (strided("shared", 128, passes=32), 9, ["✗ 32-way conflict", "↑27"]),
        (strided("shared", 132), 9, ["✓ no conflict: 1 pass through 32 banks"]),
        (strided("shared", 0), 9, ["no conflict", "lane 0+", "all at one address"]),
        (strided("shared", 0, passes=32, access="atomic"), 9, ["32-way conflict", "↑27"]),
        (strided("shared", 8, size=8, passes=2), 9, ["no conflict", "Lanes 16-31 go together"]),
        (strided("shared", 4, passes=2), 1, ["no conflict: 2 passes through 16 banks", "Lanes 0-15 go together"]),
        (strided("shared", 64, passes=32), 1, ["16-way conflict", "↑11"]),
        (strided("shared", 128, passes=16), 3, ["16-way conflict", "↑11"]),
        (strided("constant", 0), 9, ["✓ one place: 1 pass", "0-31"]),
    ],
)
def test_lanes_are_drawn_onto_memory(asked, generation, says):
    text = drawn(asked, generation)
    assert [each for each in says if each not in text] == []


def test_picture(snap_compare):
    assert snap_compare(Host(WarpPane(), report(), cursor=3), terminal_size=(85, 30))
