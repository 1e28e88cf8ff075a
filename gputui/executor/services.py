"""What a running kernel asks of Python: printing, the heap, launches, a failed assertion, and room for an overrun."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from gputui.executor import abi
from gputui.executor.children import Launcher, Request
from gputui.executor.context import LaunchContext
from gputui.executor.device_heap import DeviceHeap
from gputui.executor.faults import bad_access
from gputui.executor.formatting import Reader, format_text
from gputui.executor.jit import support
from gputui.executor.kernel import place_of
from gputui.executor.margins import Margins
from gputui.executor.overruns import find_overrun
from gputui.executor.prints import PrintBuffer
from gputui.kinds import Kind
from gputui.problem import Problem, Severity
from gputui.profile.constants import WARP_SIZE
from gputui.profile.profile import coordinates

Words = Any
"""A native array with a 64-bit word for each lane, or two."""
SERVER = ctypes.CFUNCTYPE(
    ctypes.c_uint64, ctypes.c_uint64, *[ctypes.c_uint32] * 3, *[ctypes.POINTER(ctypes.c_uint64)] * 2
)
MOST_ASSERTION_LINES = 256
"""A GPU's buffer for them is small too."""
LONGEST_TEXT = 16384


@cache
def _locate() -> Callable[..., int]:
    parameters = ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint64, ctypes.c_void_p
    return ctypes.CFUNCTYPE(ctypes.c_uint64, *parameters)(support().address("gputui_locate"))


def reader(warp: int, lane: int) -> Reader:
    """Reads memory as one thread sees it."""

    def read(address: int) -> bytes:
        available = ctypes.c_uint64()
        start = _locate()(warp, lane, address, ctypes.byref(available))
        return ctypes.string_at(start, min(available.value, LONGEST_TEXT)) if start else b""

    return read


class ServiceCall(NamedTuple):
    warp: int
    block: int
    first_thread: int
    site: int
    mask: int
    first: Words
    second: Words

    def lanes(self) -> Iterator[int]:
        return (lane for lane in range(WARP_SIZE) if self.mask >> lane & 1)

    def fault(self, lane: int) -> Any:
        return abi.Fault(abi.FaultKind.WILD_ADDRESS, self.site, self.block, self.first_thread + lane)


@dataclass
class DeviceState:
    """What outlasts a launch."""

    prints: PrintBuffer
    margins: Margins | None
    """None where every overrun is an error."""
    heap: DeviceHeap | None = None


@dataclass
class Services:
    """Serves one launch. Several of the executor's threads may ask."""

    context: LaunchContext
    state: DeviceState
    launcher: Launcher | None = None
    _problems: dict[object, tuple[tuple[int, int], Problem]] = field(default_factory=dict)
    _assertions: dict[tuple[int, int], str] = field(default_factory=dict)
    _regions: list[Any] = field(default_factory=list)

    @property
    def problems(self) -> list[Problem]:
        return [problem for _, problem in sorted(self._problems.values(), key=lambda found: found[1].places)]

    @property
    def assertion_lines(self) -> str:
        return "".join(line for _, line in sorted(self._assertions.items()))

    def serve(self, address: int, service: int, site: int, mask: int, first: Words, second: Words) -> int:
        warp = abi.Warp.from_address(address)
        call = ServiceCall(
            address, abi.Block.from_address(warp.block).number, warp.number * WARP_SIZE, site, mask, first, second
        )
        return SERVICES[service](self, call) or 0

    def _print(self, call: ServiceCall) -> None:
        for lane in call.lanes():
            text, call.first[lane] = format_text(reader(call.warp, lane), call.first[lane], call.second[lane])
            self.state.prints.add(text)

    def _allocate(self, call: ServiceCall) -> None:
        assert self.state.heap
        for lane in call.lanes():
            size = call.first[lane]
            address = call.first[lane] = self.state.heap.allocate(size)
            call.second[lane] = size if address else 0

    def _free(self, call: ServiceCall) -> None:
        assert self.state.heap
        for lane in call.lanes():
            call.second[lane] = self.state.heap.free(call.first[lane])
            if call.first[lane] and not call.second[lane]:
                description = "freed memory that a kernel's malloc did not give, or that was freed already"
                self._tell(
                    call.fault(lane), Kind.BAD_FREE, description, "Free each block once, in one thread.", "error"
                )

    def _call_runtime(self, call: ServiceCall) -> None:
        assert self.launcher
        warp = abi.Warp.from_address(call.warp)
        cycles = warp.cycles - abi.Block.from_address(warp.block).started
        place = place_of(self.context.kernel.widened.sites[call.site].instruction.location)
        for lane in call.lanes():
            thread = call.block, call.first_thread + lane
            if call.first[lane] != Request.LAUNCH:
                call.first[lane] = self.launcher.answer(call.first[lane], thread)
                continue
            call.first[lane], cause = self.launcher.launch(
                reader(call.warp, lane), call.second[lane], thread, place, cycles
            )
            if cause:
                advice = "It does not run. cudaGetLastError() tells the thread so."
                self._tell(call.fault(lane), Kind.INVALID_LAUNCH, f"launched a kernel, but {cause}", advice, "warning")

    def _fail_assertion(self, call: ServiceCall) -> None:
        config = self.context.config
        for lane in call.lanes():
            key = call.block, call.first_thread + lane
            if len(self._assertions) < MOST_ASSERTION_LINES:
                read, addresses = (
                    reader(call.warp, lane),
                    (call.first[lane], call.first[WARP_SIZE + lane], call.second[WARP_SIZE + lane]),
                )
                text, file, function = (read(each).partition(b"\0")[0].decode(errors="replace") for each in addresses)
                block, thread = (
                    ",".join(map(str, coordinates(*each)))
                    for each in zip(key, (config.grid, config.block), strict=True)
                )
                where = f"{file}:{call.second[lane]}: {function}: block: [{block}], thread: [{thread}]"
                self._assertions[key] = f"{where} Assertion `{text}` failed.\n"

    def _find_margin(self, call: ServiceCall) -> int:
        lane, site = next(call.lanes()), self.context.kernel.widened.sites[call.site]
        address, size = call.first[lane], site.width * site.parts
        overrun = None if self.context.memory.was_freed(address) else find_overrun(self.context, address, size)
        if not (
            overrun and self.state.margins and (region := self.state.margins.region_for(overrun, size, self.context))
        ):
            return 0
        fault = call.fault(lane)
        fault.values[0] = address
        wording = bad_access(fault, self.context)
        advice = (
            f"{wording.advice} A GPU often lets this pass, reading junk or spoiling another array. "
            "gputui check finds every such access."
        )
        self._tell(fault, wording.kind, wording.description, advice, "warning")
        self._regions.append(region)
        return ctypes.addressof(region)

    def _warn_out_of_step(self, call: ServiceCall) -> None:
        description = (
            "made this warp call while other lanes of its mask made theirs by another path, so the values are undefined"
        )
        advice = "Lanes meet across branches only from compute capability 7.0. Move the call out of the branch."
        self._tell(call.fault(next(call.lanes())), Kind.WARP_MASK, description, advice, "warning")

    def _tell(self, fault: Any, kind: Kind, description: str, advice: str, severity: Severity) -> None:
        """Keeps the lowest thread's for each line, so that the number of cores makes no difference."""
        place, rank = (
            place_of(self.context.kernel.widened.sites[fault.site].instruction.location),
            (fault.block, fault.thread),
        )
        if (kind, place) not in self._problems or rank < self._problems[kind, place][0]:
            message = f"In {self.context.kernel.name}, {self.context.who(fault)} {description}."
            moment = self.context.moment(fault, self.context.kernel.widened.sites[fault.site].instruction)
            problem = Problem(kind, message, advice, (place,) if place else (), severity, moment=moment)
            self._problems[kind, place] = rank, problem


SERVICES: dict[int, Callable[[Services, ServiceCall], int | None]] = {
    abi.Service.PRINT: Services._print,
    abi.Service.MALLOC: Services._allocate,
    abi.Service.FREE: Services._free,
    abi.Service.DEVICE_CALL: Services._call_runtime,
    abi.Service.ASSERT_FAILED: Services._fail_assertion,
    abi.Service.FIND_MARGIN: Services._find_margin,
    abi.Service.OUT_OF_STEP: Services._warn_out_of_step,
}
