"""Tries every rule on every kernel, and keeps what would make a real difference."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from gputui.kinds import AdviceKind
from gputui.profile.analysis import Bottleneck
from gputui.profile.profile import Launch, Profile
from gputui.reports.advice import arithmetic, memory, shape
from gputui.reports.advice.case import Finding, LaunchCase
from gputui.reports.advice.value import Advice
from gputui.reports.labels import short_names
from gputui.reports.units import format_time

RULES: dict[AdviceKind, Callable[[LaunchCase], Finding | None]] = {
    AdviceKind.UNCOALESCED: memory.uncoalesced,
    AdviceKind.BANK_CONFLICTS: memory.bank_conflicts,
    AdviceKind.CONTENDED_ATOMICS: memory.contended_atomics,
    AdviceKind.SCATTERED_CONSTANTS: memory.scattered_constants,
    AdviceKind.LOCAL_MEMORY: memory.local_memory,
    AdviceKind.PAGE_MIGRATION: memory.page_migration,
    AdviceKind.DIVERGENCE: arithmetic.divergence,
    AdviceKind.ACCIDENTAL_FLOAT64: arithmetic.accidental_float64,
    AdviceKind.INTEGER_DIVISION: arithmetic.integer_division,
    AdviceKind.TOO_FEW_BLOCKS: shape.too_few_blocks,
    AdviceKind.SMALL_BLOCKS: shape.small_blocks,
    AdviceKind.LOW_OCCUPANCY: shape.low_occupancy,
}
LEAST_SPEEDUP, LEAST_SAVING = 1.2, 1000
"""Smaller gains, as a ratio and in nanoseconds a launch, are within the model's error."""
WORTH_A_MENTION = 0.08
NEAR_PEAK = 0.7
CASES_TRIED = 32
"""Of one kernel's different launches, the rules see the costliest."""


def kernel_advice(profile: Profile) -> Iterator[Advice]:
    names = short_names(profile)
    kernels: dict[str, dict[int, list[Launch]]] = defaultdict(lambda: defaultdict(list))
    for launch in profile.launches:
        if launch.analysis:
            kernels[launch.signature][id(launch.analysis)].append(launch)
    for signature, groups in kernels.items():
        ranked = sorted(groups.values(), key=lambda group: -group[0].ns * len(group))
        tried = [
            (LaunchCase(one, one.analysis, profile.gpu), len(rest) + 1)
            for one, *rest in ranked[:CASES_TRIED]
            if one.analysis
        ]
        scale = sum(group[0].ns * len(group) for group in ranked) / max(1, sum(case.launch.ns * n for case, n in tried))
        shapes_differ = len({(case.launch.grid, case.launch.block) for case, _ in tried}) > 1
        found: dict[str, list[Advice]] = defaultdict(list)
        for case, calls in tried:
            name = names[signature] + (_configuration(case.launch) if shapes_differ else "")
            for advice in _remedies(case, name, calls * scale):
                found[advice.kind].append(advice)
        for alike in found.values():
            yield replace(max(alike, key=lambda each: each.gain), gain=sum(each.gain for each in alike))
        if not found:
            yield _verdict(tried[0][0], names[signature])


def _remedies(case: LaunchCase, name: str, calls: float) -> Iterator[Advice]:
    now = case.launch.ns
    for kind, rule in RULES.items():
        if not (finding := rule(case)):
            continue
        best = case.ns_after(finding.eases)
        if now >= max(LEAST_SPEEDUP * best, best + LEAST_SAVING):
            yield Advice(
                kind=kind,
                title=finding.title,
                evidence=finding.evidence,
                remedy=finding.remedy,
                place=finding.line.place if finding.line else case.launch.place,
                kernel=name,
                limit=case.limit,
                now=now,
                best=best,
                gain=(now - best) * calls,
            )


def _verdict(case: LaunchCase, name: str) -> Advice:
    """For a kernel that no rule can improve."""
    whole, gpu, ns = case.analysis.counters, case.gpu, max(1, case.launch.ns)
    rate, peak, unit, what = max(
        ((whole.dram_read_bytes + whole.dram_write_bytes) / ns, gpu.dram_rate, "GB/s", "memory bandwidth"),
        (whole.flops_single / ns, gpu.gflops_single, "GFLOP/s", "float32 rate"),
        (whole.flops_double / ns, gpu.gflops_double, "GFLOP/s", "float64 rate"),
        key=lambda row: row[0] / row[1],
    )
    line = max(case.analysis.lines, key=lambda line: line.share, default=None)
    limit: Bottleneck | None = case.limit
    if rate >= NEAR_PEAK * peak:
        kind, title = AdviceKind.NEAR_PEAK, f"Near the peak {what}"
        evidence = (
            f"It reaches {rate:,.0f} of {peak:,.0f} {unit} ({rate / peak:.0%}), so only doing less can gain much."
        )
    elif (floor := case.ns_after(dict.fromkeys(Bottleneck, 0))) > ns / 2:
        kind, title, limit, line = AdviceKind.TOO_SHORT, "Too short to tune", None, None
        evidence = f"It takes {format_time(ns)}, and an empty kernel takes {format_time(floor)}."
    else:
        kind, title = AdviceKind.LIMIT, "No quick gain found"
        evidence = f"This line has the largest part of the cost, {line.share:.0%}." if line else ""
        evidence += "".join(_smaller_gains(case))
    place = line.place if line else case.launch.place
    return Advice(kind=kind, title=title, evidence=evidence, place=place, kernel=name, limit=limit, now=ns, best=ns)


def _smaller_gains(case: LaunchCase) -> Iterator[str]:
    for finding in filter(None, (rule(case) for rule in RULES.values())):
        if (saved := 1 - case.ns_after(finding.eases) / case.launch.ns) >= WORTH_A_MENTION:
            where = f" at line {finding.line.place.line}" if finding.line else ""
            yield f" {finding.title}{where}: about {saved:.0%} of the time."


def _configuration(launch: Launch) -> str:
    grid, block = (
        "x".join(map(str, sizes)).removesuffix("x1").removesuffix("x1") for sizes in (launch.grid, launch.block)
    )
    return f" (grid {grid}, block {block})"
