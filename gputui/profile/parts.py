"""Cuts a part from a profile, and moves one in time so that it can join another."""

from typing import Any

from msgspec.structs import replace

from gputui.profile.profile import Profile

CORRELATED = ("launches", "device_launches", "copies", "calls")


def since(profile: Profile, ns: int, correlation: int) -> Profile:
    """What the host asked for after this time, which is that of the call with this correlation."""
    tables: dict[str, Any] = {
        name: [row for row in getattr(profile, name) if row.correlation > correlation] for name in CORRELATED
    }
    setups = [setup for setup in profile.setups if setup.start >= ns]
    return replace(
        profile, **tables, setups=setups, clock_reads=[read for read in profile.clock_reads if read.at >= ns]
    )


def shifted(profile: Profile, ns: int, calls: int) -> Profile:
    tables: dict[str, Any] = {
        name: [
            replace(row, start=row.start + ns, correlation=row.correlation + calls) for row in getattr(profile, name)
        ]
        for name in CORRELATED
    }
    setups = [replace(setup, start=setup.start + ns) for setup in profile.setups]
    reads = [replace(read, at=read.at + ns, correlation=read.correlation + calls) for read in profile.clock_reads]
    return replace(profile, **tables, setups=setups, clock_reads=reads)
