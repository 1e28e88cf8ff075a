"""Writes down the device's work as it is enqueued, and makes the `Profile` of it."""

import os
from functools import lru_cache
from typing import TypedDict

from gputui.device.spec import Device
from gputui.executor.executor import Outcome
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.problem import Place, Problem
from gputui.profile.profile import Copy, Direction, Launch, Profile
from gputui.runtime.copying import CopyCosts
from gputui.runtime.host import Host
from gputui.runtime.timeline import Stream


class When(TypedDict):
    """The fields that every activity has."""

    start: int
    ns: int
    stream: int
    correlation: int
    place: Place | None


class Recorder:
    def __init__(self, device: Device, host: Host) -> None:
        self.shared = lru_cache(maxsize=4096)(lambda value: value)
        """Lets a long profile hold equal values once."""
        self._device = device
        self._host = host
        self._launches: list[Launch] = []
        self._copies: list[Copy] = []
        self._sampled = False

    def add_launch(self, kernel: Kernel, shape: LaunchConfig, outcome: Outcome, stream: Stream, start: float) -> None:
        host = self._host
        self._sampled |= outcome.sampled
        if host.recording:
            launch = Launch(
                kernel=kernel.name,
                signature=kernel.signature,
                grid=self.shared(shape.grid),
                block=self.shared(shape.block),
                registers=outcome.registers,
                static_shared=kernel.static_shared,
                dynamic_shared=shape.dynamic_shared,
                analysis=outcome.analysis,
                timers=self.shared(host.timers(host.costs.launch, outcome.ns, None)),
                **self._when(start, outcome.ns, stream),
            )
            self._launches.append(launch)

    def add_copy(
        self, direction: Direction, size: int, pinned: bool, costs: CopyCosts, stream: Stream, start: float
    ) -> None:
        if self._host.recording:
            timers = self.shared(self._host.timers(costs.before, costs.ns, costs.after))
            when = self._when(start, costs.ns, stream)
            self._copies.append(Copy(direction=direction, bytes=size, pinned=pinned, timers=timers, **when))

    def profile(self, command: tuple[str, ...], findings: list[Problem]) -> Profile:
        host = self._host
        return Profile(
            command=command,
            pid=os.getpid(),
            device=self._device.name,
            gpu=self._device.summary(),
            source="modelled",
            sync=host.sync,
            sampled=self._sampled,
            launches=self._launches,
            copies=self._copies,
            calls=host.calls,
            setups=host.setups,
            findings=findings,
            clock_reads=host.clock_reads,
        )

    def _when(self, start: float, ns: float, stream: Stream) -> When:
        host = self._host
        return When(start=round(start), ns=round(ns), stream=stream.id, correlation=host.correlation, place=host.place)
