"""What `%%prof` and `%%check` show: HTML and pictures in a browser, and text in a terminal."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from gputui.files.source import Source
from gputui.files.text import printable
from gputui.problem import Problem
from gputui.profile.profile import Profile
from gputui.reports import pictures
from gputui.reports.advice.report import advice_lines, advise, heading_of, parts_of, worthwhile
from gputui.reports.diagnostic import diagnostic
from gputui.reports.labels import origin
from gputui.reports.listing import listing_lines
from gputui.reports.nvprof.times import summary_lines
from gputui.reports.summary import gpu_activities
from gputui.reports.table import Style
from gputui.reports.timing import explanations, paid_once, timing_lines
from gputui.reports.units import format_share, format_time, tally

ROWS, ADVICE = 12, 3
NOTHING = "This cell gave the GPU nothing to do."
COLOURS = {"error": "#d1242f", "warning": "#bf8700", "note": "#0969da"}
CODE = "font: 90% monospace; white-space: pre-wrap; word-break: normal"
PLAIN = "tex2jax_ignore mathjax_ignore"
"""Keeps Jupyter from taking a program's dollar signs for mathematics."""


def show_profile(shell: Any, profile: Profile, source: Source) -> None:
    if not (profile.launches or profile.copies):
        return _publish(shell, [NOTHING], _tag("p", NOTHING))
    summary = [f"Device: {origin(profile)}", *summary_lines(profile, Style(), api=False)]
    text = [*summary, "", *timing_lines(profile), "", *advice_lines(profile, ADVICE)]
    _publish(shell, text, _activities(profile) + _advice(profile))
    if "image/svg+xml" not in shell.display_formatter.active_types:
        return None
    for picture in (pictures.timing_methods(profile), pictures.timeline(profile)):
        shell.display_pub.publish({"image/svg+xml": picture})
    methods = _table([], [(name, sees) for name, sees in explanations(profile)], words=2)
    listing = _tag("pre", "\n".join(listing_lines(profile, source)), CODE)
    return _publish(shell, [], _folded("Why the timing methods differ", methods) + _folded("Cost by line", listing))


def show_findings(shell: Any, findings: Sequence[Problem], source: Source) -> None:
    texts, verdict = [diagnostic(each, source).plain for each in findings], f"gputui check: {tally(findings)}."
    boxes = (
        _tag("pre", text, f"border-left: 4px solid {COLOURS[each.severity]}; padding-left: 1em; {CODE}")
        for each, text in zip(findings, texts, strict=True)
    )
    _publish(shell, [*texts, verdict], "".join(boxes) + _tag("b", verdict))


def _publish(shell: Any, lines: list[str], html: str) -> None:
    text = {"text/plain": "\n".join(lines).rstrip()} if lines else {}
    shell.display_pub.publish(text | {"text/html": f'<div class="{PLAIN}">{html}</div>'})


def _activities(profile: Profile) -> str:
    totals = gpu_activities(profile, short=True)
    estimates = {launch.kernel for launch in profile.launches if launch.is_estimate}
    rows = [
        (
            f"{each.name} (estimate)" if each.name in estimates else each.name,
            format_share(each.share),
            format_time(each.ns),
            f"{each.calls:,}",
            *map(format_time, (each.average, each.shortest, each.longest)),
        )
        for each in totals[:ROWS]
    ]
    notes = [f"And {len(totals) - ROWS} shorter ones." if len(totals) > ROWS else "", paid_once(profile)]
    table = _table(["Kernel or copy", "Share", "Time", "Calls", "Average", "Least", "Most"], rows, words=1)
    return _tag("h4", f"GPU activities ({origin(profile)})") + table + _tag("p", " ".join(notes))


def _advice(profile: Profile) -> str:
    entries = [
        _tag("b", f"{number}. {heading_of(advice)}")
        + _table([], [(label, text) for label, text in parts_of(advice).items() if text], words=2)
        for number, advice in enumerate(worthwhile(advise(profile))[:ADVICE], 1)
    ]
    return _tag("h4", "Advice") + "".join(entries) if entries else ""


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], words: int) -> str:
    """The first `words` columns are aligned to the left."""

    def row(tag: str, cells: Sequence[str]) -> str:
        sides = ("left" if number < words else "right" for number in range(len(cells)))
        styles = (f"text-align: {side}; padding: 0.25em 0.7em" for side in sides)
        return f"<tr>{''.join(map(_tag, [tag] * len(cells), cells, styles))}</tr>"

    head = f"<thead>{row('th', headings)}</thead>" if headings else ""
    return f'<table style="margin-left: 0">{head}<tbody>{"".join(row("td", each) for each in rows)}</tbody></table>'


def _folded(title: str, html: str) -> str:
    return f"<details>{_tag('summary', title)}{html}</details>"


def _tag(name: str, text: str, style: str = "") -> str:
    """All text passes through here, and stays text."""
    attribute = f' style="{style}"' if style else ""
    return f"<{name}{attribute}>{escape(printable(text))}</{name}>"
