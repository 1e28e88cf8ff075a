"""A small profile, with figures that are easy to work with by hand."""

from gputui.problem import Place, Problem
from gputui.profile.analysis import Analysis, Bottleneck, Counters, Line, Occupancy
from gputui.profile.profile import Call, Copy, Gpu, Launch, Profile, Setup, Timers

ANALYSIS = Analysis(
    counters=Counters(
        warp_instructions=400,
        thread_instructions=9_600,
        branches=8,
        divergent_branches=2,
        flops_single=54_000_000_000,
        global_load_requests=8,
        global_load_sectors=64,
        global_load_transactions=64,
        global_load_bytes=1_024,
        shared_store_requests=4,
        shared_store_wavefronts=8,
        shared_store_bytes=512,
        dram_read_bytes=1_024,
    ),
    limits={Bottleneck.DRAM: 5},
    occupancy=Occupancy(1, 4, 64, {"warps": 16}),
    achieved_occupancy=0.0625,
    busy_sms=0.1,
    local_bytes=0,
    spilled_bytes=0,
    lines=(Line(Place("add.py", 3), 1.0, Bottleneck.DRAM, Counters(branches=8)),),
)
GPU = Gpu(
    compute_capability=(9, 0), sms=10, mhz=1000, gflops_single=2.0, gflops_double=1.0, dram_rate=9.0, checked=True
)
WHEN = {"start": 0, "stream": 7, "correlation": 1, "place": None}


def launch(ns, signature="add(float32[::1])"):
    timers = Timers(starts=32_000, returns=30_000, synced=ns + 35_000, events=ns + 31_000, clock=ns + 35_000)
    shape = {"grid": (1, 1, 1), "block": (128, 1, 1), "registers": 16, "static_shared": 0, "dynamic_shared": 0}
    return Launch(kernel="add", signature=signature, analysis=ANALYSIS, ns=ns, timers=timers, **shape, **WHEN)


def copy(ns, pinned):
    timers = Timers(starts=None, returns=ns + 9, synced=ns + 10, events=ns + 11, clock=None)
    return Copy(direction="HtoD", bytes=400, pinned=pinned, ns=ns, timers=timers, **WHEN)


PROFILE = Profile(
    command=("add.py",),
    pid=1,
    device="NVIDIA H100",
    gpu=GPU,
    source="modelled",
    sync="spin",
    launches=[launch(1_000), launch(2_000)],
    copies=[copy(8_200, pinned=False), copy(800, pinned=True)],
    calls=[Call("cuLaunchKernel", 0, 4_000, 1, None)],
    setups=[Setup("creating the context", 0, 260_000_000, None)],
    findings=[Problem("race-shared", "A race.", places=(Place("add.py", 10), Place("add.py", 9)))],
)
