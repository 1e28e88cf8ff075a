"""The summary: where the device's time went, and where the host's did."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from msgspec import Struct

from gputui.files.text import one_line
from gputui.profile.profile import Profile
from gputui.reports.labels import copy_name, short_names


class Total(Struct, frozen=True):
    """All the calls that go by one name."""

    name: str
    share: float
    ns: int
    calls: int
    shortest: int
    longest: int

    @property
    def average(self) -> float:
        return self.ns / self.calls


def gpu_activities(profile: Profile, short: bool = False) -> list[Total]:
    names = short_names(profile) if short else {}
    launches = ((names.get(launch.signature, launch.signature), launch.ns) for launch in profile.launches)
    return _totals(chain(launches, ((copy_name(copy), copy.ns) for copy in profile.copies)))


def api_calls(profile: Profile) -> list[Total]:
    return _totals((call.name, call.ns) for call in profile.calls)


def _totals(durations: Iterable[tuple[str, int]]) -> list[Total]:
    groups = defaultdict(list)
    for name, ns in durations:
        groups[name].append(ns)
    whole = sum(map(sum, groups.values())) or 1
    totals = [Total(one_line(name), sum(ns) / whole, sum(ns), len(ns), min(ns), max(ns)) for name, ns in groups.items()]
    return sorted(totals, key=lambda total: -total.ns)
