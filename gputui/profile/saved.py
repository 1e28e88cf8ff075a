"""Reads back what `document.py` wrote, and trusts none of it."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from gputui import limits
from gputui.files.reading import FileKind
from gputui.files.stored import read_json
from gputui.kinds import Kind
from gputui.profile.analysis import Analysis, Counters
from gputui.profile.document import FORMAT
from gputui.profile.profile import Launch, Profile

LARGEST = 2**63
POSITIVE = {"sms", "mhz", "gflops_single", "gflops_double", "dram_rate", "grid", "block", "max_warps_per_sm"}
"""Reports divide by these."""
PROFILE = FileKind(
    "a saved profile",
    Kind.BAD_PROFILE,
    limits.PROFILE_BYTES,
    advice="Make one with gputui prof -f -o FILE PROGRAM.",
    if_too_large="Profile a shorter run.",
)


def _stored(base: type[Struct], *fields: tuple[str, Any] | tuple[str, Any, Any]) -> Any:
    return defstruct(base.__name__, fields, bases=(base,), kw_only=True)


StoredLaunch = _stored(Launch, ("analysis", int | None, None), ("counters", Counters | None, None))
StoredAnalysis = _stored(Analysis, ("counters", None, None))
LAUNCHES: Any = list[StoredLaunch]  # type: ignore[valid-type]
ANALYSES: Any = list[StoredAnalysis]  # type: ignore[valid-type]
StoredProfile = _stored(Profile, ("launches", LAUNCHES), ("device_launches", LAUNCHES, []), ("analyses", ANALYSES))


def read_profile(path: str) -> Profile:
    stored = read_json(path, PROFILE, StoredProfile, FORMAT)
    try:
        return _restore(stored)
    except ValueError as error:
        raise PROFILE.refusal(f"{path} is damaged: {error}.") from None


def _restore(stored: Any) -> Profile:
    if (field := _out_of_range(stored, False, set())) is not None:
        raise ValueError(f"A number is out of range - at `${field}`")
    for number, analysis in enumerate(stored.analyses):
        if not analysis.occupancy.caps:
            raise ValueError(f"Expected at least one cap - at `$.analyses[{number}].occupancy.caps`")
    fields = asdict(stored)
    del fields["analyses"]
    for table in ("launches", "device_launches"):
        fields[table] = list(_launches(stored, table))
    return Profile(**fields)


def _launches(stored: Any, table: str) -> Iterator[Launch]:
    shared: dict[tuple[int, Counters], Analysis] = {}
    for number, launch in enumerate(getattr(stored, table)):
        fields = asdict(launch)
        key = index, counters = fields.pop("analysis"), fields.pop("counters")
        if index is not None and key not in shared:
            if index >= len(stored.analyses):
                raise ValueError(f"There is no analysis {index} - at `$.{table}[{number}].analysis`")
            if counters is None:
                raise ValueError(f"Object missing required field `counters` - at `$.{table}[{number}]`")
            shared[key] = Analysis(**asdict(stored.analyses[index]) | {"counters": counters})
        yield Launch(**fields, analysis=shared.get(key))


def _out_of_range(value: object, positive: bool, sound: set[Counters]) -> str | None:
    """The path to the first number that no run could have produced."""
    if isinstance(value, int | float):
        return None if (value > 0 if positive else value >= 0) and value < LARGEST else ""
    if isinstance(value, list | tuple):
        for index, item in enumerate(value):
            if (path := _out_of_range(item, positive, sound)) is not None:
                return f"[{index}]{path}"
    elif isinstance(value, Struct | dict):
        if isinstance(value, Counters):
            if value in sound:
                return None
            sound.add(value)
        for name, item in (value if isinstance(value, dict) else asdict(value)).items():
            if item is None or type(item) is str or (type(item) is int and 0 < item < LARGEST):
                continue  # Nearly every field, and a call for each would be felt.
            if (path := _out_of_range(item, name in POSITIVE, sound)) is not None:
                return f".{name}{path}"
    return None
