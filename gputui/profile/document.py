"""A profile as a JSON document. docs/prof.md describes the format."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Raw
from msgspec.json import encode
from msgspec.structs import asdict

from gputui.problem import Problem
from gputui.profile.analysis import Analysis
from gputui.profile.profile import Launch, Profile

FORMAT = 1


def encode_profile(profile: Profile) -> Iterator[bytes]:
    """Yields the document a row at a time, so that a long profile is never held twice."""
    analyses = _Analyses()
    tables: dict[str, Iterable[object]] = {
        "launches": (asdict(launch) | analyses.fields_for(launch) for launch in profile.launches),
        "device_launches": (asdict(launch) | analyses.fields_for(launch) for launch in profile.device_launches),
        "analyses": analyses.rows,  # Filled while the launches are written.
        "copies": profile.copies,
        "calls": profile.calls,
        "setups": profile.setups,
        "findings": map(_finding, profile.findings),
    }
    header = {name: value for name, value in asdict(profile).items() if name not in tables}
    yield encode({"format": FORMAT} | header).removesuffix(b"}")
    for name, rows in tables.items():
        yield b',\n"%s":[' % name.encode()
        for index, row in enumerate(rows):
            yield (b",\n " if index else b"\n ") + encode(row)
        yield b"]"
    yield b"}\n"


def encode_findings(device: str, findings: Iterable[Problem]) -> bytes:
    """What `gputui check` writes: a profile's findings, and no times, which a checked run cannot give."""
    return encode({"format": FORMAT, "device": device, "findings": list(map(_finding, findings))}) + b"\n"


class _Analyses:
    """Stores each distinct analysis once. A launch keeps its counters, and refers to the rest by number."""

    def __init__(self) -> None:
        self.rows: list[dict[str, Any]] = []
        self._fields: dict[int, dict[str, Any]] = {}

    def fields_for(self, launch: Launch) -> dict[str, Any]:
        if launch.analysis is None:
            return {}
        if id(launch.analysis) not in self._fields:
            self._add(launch.analysis)
        return self._fields[id(launch.analysis)]

    def _add(self, analysis: Analysis) -> None:
        row = asdict(analysis)
        self._fields[id(analysis)] = {"analysis": len(self.rows), "counters": Raw(encode(row.pop("counters")))}
        self.rows.append(row)


def _finding(problem: Problem) -> dict[str, Any]:
    fields = {name: value for name, value in asdict(problem).items() if name != "moment"}
    return fields | {"lines": sorted({place.line for place in problem.places})}
