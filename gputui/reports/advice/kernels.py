"""Tries every rule on every kernel, and keeps what would make a real difference."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from gputui.kinds import AdviceKind
from gputui.profile.profile import Launch, Profile
from gputui.reports.advice import arithmetic, memory, reuse, shape
from gputui.reports.advice.case import Finding, LaunchCase
from gputui.reports.advice.value import Advice
from gputui.reports.advice.verdicts import verdict
from gputui.reports.labels import short_names

Rules = dict[AdviceKind, Callable[[LaunchCase], Finding | None]]
RULES: Rules = {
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
    AdviceKind.GLOBAL_ACCUMULATOR: reuse.global_accumulator,
    AdviceKind.ALIASED_RELOADS: reuse.aliased_reloads,
    AdviceKind.REPEATED_LOADS: reuse.repeated_loads,
    AdviceKind.ONE_OUTPUT_A_THREAD: reuse.one_output_a_thread,
}
LAST_STEPS: Rules = {
    AdviceKind.NARROW_LOADS: reuse.narrow_loads,
    AdviceKind.SHARED_REDUCTION: reuse.shared_reduction,
    AdviceKind.LIBRARY_PRODUCT: reuse.library_product,
}
"""These rewrite a kernel, so they speak only once it has no plainer fault."""
LEAST_SPEEDUP, LEAST_SAVING = 1.2, 1000
"""Smaller gains, as a ratio and in nanoseconds a launch, are within the model's error."""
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
            remedies = (list(_remedies(rules, case, name, calls * scale)) for rules in (RULES, LAST_STEPS))
            for advice in next(filter(None, remedies), ()):
                found[advice.kind].append(advice)
        for alike in found.values():
            yield replace(max(alike, key=lambda each: each.gain), gain=sum(each.gain for each in alike))
        if not found:
            case = tried[0][0]
            yield verdict(case, names[signature], filter(None, (rule(case) for rule in RULES.values())))


def _remedies(rules: Rules, case: LaunchCase, name: str, calls: float) -> Iterator[Advice]:
    now = case.launch.ns
    for kind, rule in rules.items():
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


def _configuration(launch: Launch) -> str:
    grid, block = (
        "x".join(map(str, sizes)).removesuffix("x1").removesuffix("x1") for sizes in (launch.grid, launch.block)
    )
    return f" (grid {grid}, block {block})"
