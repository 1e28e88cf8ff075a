"""Writes down the device's work as it is enqueued, and makes the `Profile` of it."""

import os
from functools import lru_cache
from operator import attrgetter
from typing import Any, TypedDict

from msgspec.structs import astuple, replace

from gputui.device.spec import Device
from gputui.executor.execution import Outcome
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.problem import Place, Problem
from gputui.profile.analysis import Analysis, Counters, Line
from gputui.profile.profile import Copy, HostApi, Launch, Migrations, Profile, Timers
from gputui.runtime import work
from gputui.runtime.host import Host
from gputui.runtime.observer import Observer
from gputui.runtime.submission import host_costs

ONE = (1, 1, 1)
UNSEEN = Timers(None, None, None, None, None)
"""No stopwatch on the host can time a launch from device code."""


class When(TypedDict):
    """The fields that every activity has."""

    start: int
    ns: int
    stream: int
    correlation: int
    place: Place | None
    timers: Timers
    gpu: int
    api: HostApi


class Recorder(Observer):
    def __init__(self, device: Device, host: Host) -> None:
        self.shared = lru_cache(maxsize=4096)(lambda value: value)
        """Lets a long profile hold equal values once."""
        self._device = device
        self._host = host
        self._launches: list[Launch] = []
        self._device_launches: list[Launch] = []
        self._copies: list[Copy] = []
        self._sampled = False
        self._called: dict[tuple[int, Place], tuple[Analysis, Analysis]] = {}
        """The first keeps its id in use."""

    def after(self, done: work.Done) -> None:
        self._sampled |= bool(done.outcome and done.outcome.sampled)
        match done.work if self._host.recording else None:
            case work.Launch(kernel, config) if done.outcome:
                self._launches.append(self._launch(kernel, config, done.outcome, when := self._when(done)))
                self._add_children(done.outcome, when, depth=1)
            case work.Routine(library, name):
                shapeless: dict[str, Any] = {
                    "grid": ONE,
                    "block": ONE,
                    "registers": 0,
                    "static_shared": 0,
                    "dynamic_shared": 0,
                }
                names: dict[str, Any] = {
                    "kernel": name,
                    "signature": f"{name} [{library} estimate]",
                    "library": library,
                }
                self._launches.append(Launch(**names, **shapeless, analysis=None, **self._when(done)))
            case work.Copy(direction, size=size, pinned=pinned):
                self._copies.append(Copy(direction=direction, bytes=size, pinned=pinned, **self._when(done)))
            case work.Memset(target):
                self._copies.append(Copy(direction="memset", bytes=target.nbytes, pinned=False, **self._when(done)))

    def _launch(self, kernel: Kernel, config: LaunchConfig, outcome: Outcome, when: When, depth: int = 0) -> Launch:
        return Launch(
            kernel=kernel.name,
            signature=kernel.signature,
            grid=self.shared(config.grid),
            block=self.shared(config.block),
            registers=outcome.registers,
            static_shared=kernel.static_shared,
            dynamic_shared=config.dynamic_shared,
            analysis=self._at_call(outcome.analysis, when["place"]) if kernel.library else outcome.analysis,
            library=kernel.library,
            depth=depth,
            **when,
        )

    def _at_call(self, analysis: Analysis, place: Place | None) -> Analysis:
        """A library's own lines mean nothing to its user, so what they cost is laid on the line that called it."""
        if place and (id(analysis), place) not in self._called:
            others = [line for line in analysis.lines if line.place != place]
            columns = zip(astuple(analysis.counters), *(astuple(line.counters) for line in others), strict=True)
            left = (max(0, whole - sum(parts)) for whole, *parts in columns)
            counters = Counters(**dict(zip(Counters.__struct_fields__, left, strict=True)))
            share, limit = 1 - sum(line.share for line in others), max(analysis.limits, key=analysis.limits.__getitem__)
            lines = sorted([*others, Line(place, round(max(0, share), 4), limit, counters)], key=attrgetter("place"))
            self._called[id(analysis), place] = analysis, replace(analysis, lines=tuple(lines))
        return self._called[id(analysis), place][1] if place else analysis

    def _add_children(self, outcome: Outcome, parent: When, depth: int) -> None:
        for kernel, asked, own, start in outcome.children:
            when = parent.copy()
            when.update(
                {"start": parent["start"] + round(start), "ns": round(own.ns), "place": asked.place, "timers": UNSEEN}
            )
            self._device_launches.append(self._launch(kernel, asked.config, own, when, depth))
            self._add_children(own, when, depth + 1)

    def _tables(self) -> dict[str, list[Any]]:
        host = self._host
        return {
            "launches": self._launches,
            "device_launches": self._device_launches,
            "copies": self._copies,
            "calls": host.calls,
            "setups": host.setups,
            "clock_reads": host.clock_reads,
        }

    def adopt(self, profile: Profile) -> None:
        self._sampled |= profile.sampled
        for name, rows in self._tables().items():
            rows += getattr(profile, name)

    def clear(self) -> None:
        self._host.queue_wait_ns = 0
        for rows in self._tables().values():
            rows.clear()

    def profile(self, command: tuple[str, ...], findings: list[Problem], migrations: Migrations) -> Profile:
        host = self._host
        return Profile(
            command=command,
            pid=os.getpid(),
            device=self._device.name,
            gpu=self._device.summary(),
            source="modelled",
            sync=host.sync,
            sampled=self._sampled,
            **self._tables(),  # type: ignore[arg-type]
            findings=findings,
            migrations=migrations,
            queue_wait_ns=round(host.queue_wait_ns),
        )

    def _when(self, done: work.Done) -> When:
        host, costs = self._host, host_costs(self._device, done.work)
        return When(
            start=round(done.start),
            ns=round(done.ns),
            stream=done.stream.id,
            correlation=host.correlation,
            place=host.place,
            timers=self.shared(host.timers(costs.before, done.ns, costs.after)),
            gpu=done.stream.gpu,
            api=host.api,
        )
