"""Rules about the instructions that a kernel runs."""

import re

from gputui.profile.analysis import Bottleneck, Counters
from gputui.profile.bottlenecks import PIPES
from gputui.profile.constants import WARP_SIZE
from gputui.reports.advice.case import Finding, LaunchCase, left

SINGLE_ARRAY = re.compile(r"\bfloat[234]?( const)? ?\*|\b(float32|complex64)\[")
DOUBLE_ARRAY = re.compile(r"\bdouble[234]?( const)? ?\*|\b(float64|complex128)\[")
DIVISION_IN_C, DIVISION_IN_PYTHON = 22, 36
"""Instructions. Python's integers are 64 bits wide, and its quotients must be rounded down."""
DIVERGENT_LANES = 0.8
"""A kernel that keeps more of its lanes busy than this has little to gain."""


def divergence(case: LaunchCase) -> Finding | None:
    whole = case.analysis.counters
    line = case.worst(lambda c: c.divergent_branches)
    lanes = case.threads / case.warps  # Lanes that a block never had are another rule's business.
    active = whole.thread_instructions / max(1, whole.warp_instructions)
    if not line or case.has_one_worker or active > DIVERGENT_LANES * lanes:
        return None
    split = min(1, line.counters.divergent_branches / max(1, line.counters.branches))
    return Finding(
        "Divergence",
        f"A warp runs every path that any of its threads takes. Its threads part ways at {split:.0%} of this line's "
        f"branches, and on average {active:.0f} of {WARP_SIZE} lanes work.",
        "Give neighbouring threads the same path and a like amount of work: branch on the warp's or block's index, "
        "or group the data by case.",
        dict.fromkeys((*PIPES, Bottleneck.L1), active / lanes) | {Bottleneck.LATENCY: (1 + active / lanes) / 2},
        line,
    )


def accidental_float64(case: LaunchCase) -> Finding | None:
    signature, whole = case.launch.signature, case.analysis.counters
    line = case.worst(lambda c: c.flops_double)
    if not line or DOUBLE_ARRAY.search(signature) or not SINGLE_ARRAY.search(signature):
        return None
    if case.is_python:
        remedy = "A Python float such as 0.5 is a float64, and so is a float32 times an integer. Write float32(0.5), "
        remedy += "start sums from float32(0), and pass scalars as np.float32."
    else:
        remedy = "A literal such as 0.5 is a double, and makes the arithmetic around it double. Write 0.5f, and use "
        remedy += "float variables and functions such as sqrtf."
    share, slowness = case.share(lambda c: c.flops_double), case.gpu.gflops_single / case.gpu.gflops_double
    # Conversions to and from float64 run on the special function units, and go when it does.
    eases = {Bottleneck.FP64: 1 / slowness, Bottleneck.SPECIAL: 1 - share, Bottleneck.LATENCY: 1 - share / 2}
    is_arithmetic = case.limit in PIPES or (
        case.limit == Bottleneck.LATENCY and line.counters.global_load_requests == 0
    )
    return Finding(
        "Float64 arithmetic on float32 data",
        f"The arrays hold float32, yet the kernel does {whole.flops_double:,} operations in float64, "
        f"at 1/{slowness:.0f} of the rate, and converts to and fro.",
        f"Unless you need the precision, stay in float32. {remedy}",
        eases | {Bottleneck.ISSUE: 1 - share / 2} if is_arithmetic else eases | {Bottleneck.LATENCY: 1},
        line,
    )


def integer_division(case: LaunchCase) -> Finding | None:
    def divisions(c: Counters) -> int:
        return c.integer_divisions

    whole = case.analysis.counters
    if not (line := case.worst(divisions)):
        return None
    steps = DIVISION_IN_PYTHON if case.is_python else DIVISION_IN_C
    kept = max(0.15, left(steps * whole.integer_divisions, whole.warp_instructions))
    return Finding(
        "Integer division by a variable",
        f"A GPU has no instruction for it, so each quotient or remainder takes some {steps} others: "
        f"about {1 - kept:.0%} of all that this kernel runs.",
        "Make the divisor a constant that the compiler can see, best a power of two, or use a 2D grid "
        "instead of splitting an index.",
        dict.fromkeys((Bottleneck.ISSUE, Bottleneck.INTEGER, Bottleneck.SPECIAL), kept)
        | {Bottleneck.LATENCY: kept if case.limit in PIPES else (1 + kept) / 2},
        line,
    )
