"""Shows a problem as a good compiler would: the place, the cause, the source line and the next step."""

from pathlib import Path

from rich.text import Text

from gputui.files.source import Source, text_of
from gputui.files.text import printable
from gputui.problem import Place, Problem

SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
LONGEST_QUOTE = 200


def diagnostic(problem: Problem, program: Source | None = None) -> Text:
    """`program` is the text that ran, which may be newer than its file. A bare note takes one line."""
    first = problem.places[0] if problem.places else None
    text = Text.assemble(
        (f"{location(first) if first else 'gputui'}: ", "bold"),
        (f"{problem.severity}: ", SEVERITY_STYLES[problem.severity]),
        _indented(problem.message),
    )
    if problem.count > 1:
        text.append(f" ({problem.count:,} times)")
    if first:
        text.append(f" [{problem.kind}]", "dim")
    file = first.file if first else ""
    for place in dict.fromkeys(problem.places):
        if place.file != file:
            text.append(f"\n  {location(place)}:", "bold")
            file = place.file
        if line := _quote(place, program):
            text.append(f"\n{place.line:>6} | ", "dim").append(line)
    if problem.advice:
        text.append(f"\n  {_indented(problem.advice)}")
    return text


def location(place: Place) -> str:
    try:
        path = Path(place.file).relative_to(Path.cwd())
    except (ValueError, OSError):
        path = Path(place.file)
    return f"{printable(str(path))}:{place.line}"


def _indented(text: str) -> str:
    return printable(text).replace("\n", "\n  ")


def _quote(place: Place, program: Source | None) -> str:
    lines = text_of(place.file, program).split("\n")
    line = printable(lines[place.line - 1]).expandtabs(4).strip() if 0 < place.line <= len(lines) else ""
    return line if len(line) <= LONGEST_QUOTE else f"{line[:LONGEST_QUOTE]}..."
