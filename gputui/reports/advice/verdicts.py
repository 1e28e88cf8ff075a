"""What is said of a kernel that no rule can improve."""

from collections.abc import Iterable

from gputui.kinds import AdviceKind
from gputui.profile.analysis import Bottleneck
from gputui.profile.bottlenecks import LABELS
from gputui.reports.advice.case import Finding, LaunchCase
from gputui.reports.advice.value import Advice
from gputui.reports.units import format_time

NEAR_PEAK, WORTH_A_MENTION = 0.7, 0.08
TO_TRY = {
    Bottleneck.ISSUE: "Give each thread several elements, so that they share their index arithmetic and loop tests.",
    Bottleneck.FP32: "Do less arithmetic: compute what repeats once, and look for a formula with fewer steps.",
    Bottleneck.FP64: "Use float32 wherever its 7 digits will do, and keep float64 for the final sums.",
    Bottleneck.INTEGER: "Use 32-bit indices, make sizes constants, and move index arithmetic out of the inner loop.",
    Bottleneck.SPECIAL: "Multiply by a reciprocal that is computed once, avoid conversions, and try fast math.",
    Bottleneck.TENSOR: "Use a narrower input type, which the tensor cores multiply faster.",
    Bottleneck.LOAD_STORE: "Keep values in registers between uses, and move several neighbours with one load.",
    Bottleneck.L1: "Keep values in registers between uses: give each thread several outputs that share their inputs.",
    Bottleneck.CONSTANT: "Let a warp read one address of constant memory at a time, or use shared memory instead.",
    Bottleneck.L2: "Reuse data within a block, through shared memory or larger tiles, and store each result once.",
    Bottleneck.DRAM: "Move fewer bytes: use a narrower type, or join kernels that pass the same array along.",
    Bottleneck.BUS: "Copy the data to the GPU's own memory first, if it is read more than once.",
    Bottleneck.ATOMICS: "Combine more values before each atomic, or spread them over several copies of the result.",
    Bottleneck.LATENCY: "Give each thread several independent elements, and load them all before using the first.",
    Bottleneck.SCHEDULING: "Launch fewer blocks, and let each thread loop over several elements.",
    Bottleneck.MIGRATION: "Move the data to the GPU before the launch.",
    Bottleneck.PRINTF: "Print from one thread only, or store the values and print them on the host.",
}


def verdict(case: LaunchCase, name: str, smaller: Iterable[Finding]) -> Advice:
    whole, gpu, ns = case.analysis.counters, case.gpu, max(1, case.launch.ns)
    rate, peak, unit, what = max(
        ((whole.dram_read_bytes + whole.dram_write_bytes) / ns, gpu.dram_rate, "GB/s", "memory bandwidth"),
        (whole.flops_single / ns, gpu.gflops_single, "GFLOP/s", "float32 rate"),
        (whole.flops_double / ns, gpu.gflops_double, "GFLOP/s", "float64 rate"),
        key=lambda row: row[0] / row[1],
    )
    line = max(case.analysis.lines, key=lambda line: line.share, default=None)
    limit: Bottleneck | None = case.limit
    remedy = TO_TRY[case.limit]
    if rate >= NEAR_PEAK * peak:
        kind, title = AdviceKind.NEAR_PEAK, f"Near the peak {what}"
        evidence = (
            f"It reaches {rate:,.0f} of {peak:,.0f} {unit} ({rate / peak:.0%}), so only doing less can gain much."
        )
    elif (floor := case.ns_after(dict.fromkeys(Bottleneck, 0))) > ns / 2:
        kind, title, limit, line = AdviceKind.TOO_SHORT, "Too short to tune", None, None
        evidence = f"It takes {format_time(ns)}, and an empty kernel takes {format_time(floor)}."
        remedy = "Give it more data, or join it with the kernel before or after it."
    else:
        kind, title = AdviceKind.LIMIT, f"Held back by {LABELS[case.limit]}"
        evidence = f"This line has the largest part of the cost, {line.share:.0%}." if line else ""
        evidence += "".join(_mention(case, finding) for finding in smaller)
    place = line.place if line else case.launch.place
    return Advice(
        kind=kind, title=title, evidence=evidence, remedy=remedy, place=place, kernel=name, limit=limit, now=ns, best=ns
    )


def _mention(case: LaunchCase, finding: Finding) -> str:
    saved = 1 - case.ns_after(finding.eases) / case.launch.ns
    where = f" at line {finding.line.place.line}" if finding.line else ""
    return f" {finding.title}{where}: about {saved:.0%} of the time." if saved >= WORTH_A_MENTION else ""
