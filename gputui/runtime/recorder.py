"""Writes down the device's work as it is enqueued, and makes the `Profile` of it."""

import os
from functools import lru_cache
from typing import TypedDict

from gputui.device.spec import Device
from gputui.problem import Place, Problem
from gputui.profile.profile import Copy, Launch, Migrations, Profile, Timers
from gputui.runtime import work
from gputui.runtime.host import Host
from gputui.runtime.observer import Observer
from gputui.runtime.submission import host_costs


class When(TypedDict):
    """The fields that every activity has."""

    start: int
    ns: int
    stream: int
    correlation: int
    place: Place | None
    timers: Timers


class Recorder(Observer):
    def __init__(self, device: Device, host: Host) -> None:
        self.shared = lru_cache(maxsize=4096)(lambda value: value)
        """Lets a long profile hold equal values once."""
        self._device = device
        self._host = host
        self._launches: list[Launch] = []
        self._copies: list[Copy] = []
        self._sampled = False

    def after(self, done: work.Done) -> None:
        self._sampled |= bool(done.outcome and done.outcome.sampled)
        match done.work if self._host.recording else None:
            case work.Launch(kernel, config) if done.outcome:
                launch = Launch(
                    kernel=kernel.name,
                    signature=kernel.signature,
                    grid=self.shared(config.grid),
                    block=self.shared(config.block),
                    registers=done.outcome.registers,
                    static_shared=kernel.static_shared,
                    dynamic_shared=config.dynamic_shared,
                    analysis=done.outcome.analysis,
                    **self._when(done),
                )
                self._launches.append(launch)
            case work.Copy(direction, size=size, pinned=pinned):
                self._copies.append(Copy(direction=direction, bytes=size, pinned=pinned, **self._when(done)))
            case work.Memset(target):
                self._copies.append(Copy(direction="memset", bytes=target.nbytes, pinned=False, **self._when(done)))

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
            launches=self._launches,
            copies=self._copies,
            calls=host.calls,
            setups=host.setups,
            findings=findings,
            clock_reads=host.clock_reads,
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
        )
