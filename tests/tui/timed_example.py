"""A hand-built run with two streams, and an app that shows one pane of it."""

from msgspec.structs import replace
from screen import rows
from textual.app import App

from gputui.files.source import Source
from gputui.problem import Place
from gputui.profile.profile import Call, Copy, Gpu, Launch, Profile, Setup, Timers
from gputui.tui.panes.pane import Report

US = 1_000
READY = 250_000 * US
SHAPE = {"grid": (64, 1, 1), "block": (128, 1, 1), "registers": 16, "static_shared": 0, "dynamic_shared": 0}


def launch(name, at, us, line, stream=7, clock=None):
    synced = (us + 35) * US
    timers = Timers(starts=32 * US, returns=30 * US, synced=synced, events=(us + 31) * US, clock=clock or synced)
    when = {"start": READY + at * US, "ns": us * US, "stream": stream, "correlation": line}
    return Launch(
        kernel=name, signature=name, analysis=None, place=Place("add.py", line), timers=timers, **when, **SHAPE
    )


def copy(direction, at, us, line):
    ends = (us + 10) * US
    timers = Timers(
        starts=10 * US, returns=ends + 5 * US, synced=ends + 10 * US, events=ends + 7 * US, clock=ends + 10 * US
    )
    when = {"start": READY + at * US, "ns": us * US, "stream": 7, "correlation": line}
    return Copy(direction=direction, bytes=1 << 20, pinned=False, place=Place("add.py", line), timers=timers, **when)


def call(name, at, us, line):
    return Call(name, READY + at * US, us * US, line, Place("add.py", line))


PROFILE = Profile(
    command=("add.py",),
    pid=1,
    device="NVIDIA H100",
    gpu=Gpu(compute_capability=(9, 0), sms=10, mhz=1000, gflops_single=2, gflops_double=1, dram_rate=9, checked=True),
    source="modelled",
    sync="spin",
    launches=[launch("add", 160, 100, 11), launch("[b]scale", 200, 50, 12, stream=8)],
    copies=[copy("HtoD", 10, 90, 10), copy("DtoH", 300, 60, 13)],
    calls=[
        call("cuMemcpyHtoD", 0, 105, 10),
        call("cuLaunchKernel", 128, 30, 11),
        call("cuLaunchKernel", 168, 30, 12),
        call("cuMemcpyDtoH", 210, 155, 13),
    ],
    setups=[Setup("creating the context", 0, READY, None)],
    findings=[],
)
EMPTY = replace(PROFILE, launches=[], copies=[], calls=[], setups=[])
MEASURED = replace(
    PROFILE,
    source="measured",
    copies=[],
    launches=[replace(each, timers=Timers(None, None, None, None, None)) for each in PROFILE.launches],
)


class OnePane(App):
    def __init__(self, pane, profile=PROFILE, previous=None):
        super().__init__()
        self.pane, self.jumps, self.syncs = pane(), [], []
        self.report = profile and Report(profile, Source("add.py", ""), previous)

    def compose(self):
        yield self.pane

    def on_mount(self):
        self.pane.show(self.report)

    def on_jump_to(self, event):
        self.jumps.append(event.place.line)

    def on_timers_pane_sync_chosen(self, event):
        self.syncs.append(event.sync)

    def rows(self):
        return rows(self)

    def text(self):
        return "\n".join(self.rows())

    def find(self, text):
        return next((row.index(text), y) for y, row in enumerate(self.rows()) if text in row)
