"""Ranks the advice, and lays it out as text."""

from pathlib import PurePath
from textwrap import wrap

from gputui.files.text import printable
from gputui.kinds import AdviceKind
from gputui.profile.bottlenecks import EXPLANATIONS, LABELS
from gputui.profile.profile import Profile
from gputui.reports.advice.copies import copy_advice
from gputui.reports.advice.kernels import kernel_advice
from gputui.reports.advice.launches import launch_advice
from gputui.reports.advice.stopwatch import stopwatch_advice
from gputui.reports.advice.value import Advice
from gputui.reports.labels import NO_KERNELS, origin, why_not_analysed
from gputui.reports.units import format_time

WIDTH = 100


def advise(profile: Profile) -> list[Advice]:
    """Wrong timings come first, since they mislead about all the rest. Then remedies by gain, then verdicts."""
    others = [*kernel_advice(profile), *copy_advice(profile), *launch_advice(profile)]
    others.sort(key=lambda advice: (-advice.gain, advice.kind != AdviceKind.NEAR_PEAK, -advice.now))
    return [*stopwatch_advice(profile), *others]


def worthwhile(everything: list[Advice]) -> list[Advice]:
    return [each for each in everything if not each.is_verdict or each.kind == AdviceKind.NEAR_PEAK]


def advice_lines(profile: Profile, most: int | None = 3) -> list[str]:
    """With `most`, only what is worth a reader's time unasked."""
    everything = advise(profile)
    best = worthwhile(everything)
    shown = everything if most is None else best[:most]
    lines = [line for number, advice in enumerate(shown, 1) for line in _entry(number, advice)]
    if most is not None and len(best) > most:
        lines += ["", f"{len(best) - most} more with --print-advice."]
    if most is None and any(launch.analysis is None for launch in profile.launches):
        lines += ["", why_not_analysed(profile)]
    elif most is None and not shown:
        lines.append(NO_KERNELS)
    return [f"Advice ({origin(profile)}):", *lines] if lines else []


def gain_of(advice: Advice) -> str:
    if not advice.gain:
        return ""
    if not advice.best:
        return f"At most the {format_time(advice.now)} that this takes."
    if not advice.kernel:
        return f"At most {format_time(advice.gain)} of the {format_time(advice.now)} that this takes."
    change = f"from {format_time(advice.now)} a launch to {format_time(advice.best)}"
    return f"About {advice.now / advice.best:,.1f} times as fast, {change}."


def heading_of(advice: Advice) -> str:
    place = f"{PurePath(advice.place.file).name}:{advice.place.line}" if advice.place else ""
    where = ", ".join(filter(None, (advice.kernel, place)))
    return f"{advice.title}: {where}" if where else advice.title


def parts_of(advice: Advice) -> dict[str, str]:
    return {
        "Why": advice.evidence,
        "Limit": f"{LABELS[advice.limit]}. {EXPLANATIONS[advice.limit]}" if advice.limit else "",
        "Try": advice.remedy,
        "Gain": gain_of(advice),
        "Learn": f"gputui learn {advice.lesson}",
    }


def _entry(number: int, advice: Advice) -> list[str]:
    lines = ["", printable(f"{number:>2}. {heading_of(advice)}")]
    for label, text in parts_of(advice).items():
        lines += wrap(printable(text), WIDTH, initial_indent=f"    {label + ':':<7}", subsequent_indent=" " * 11)
    return lines
