"""Follows one warp through a replay of a launch, and notes what it sees before each line."""

import ctypes
from collections import deque
from functools import cache

import numpy as np

from gputui.executor import abi, traits
from gputui.executor.context import LaunchContext
from gputui.executor.kernel import Kernel
from gputui.executor.memory import host_bytes
from gputui.executor.stepped_accesses import STRUCT_CODES, AccessNamer, moved_by
from gputui.ir.code import Instruction, Symbol, bytes_of
from gputui.ir.operations import Op, SourceVariable
from gputui.problem import Place
from gputui.profile.constants import WARP_SIZE
from gputui.profile.stepping import Number, Seek, SharedArray, Step, Steps, WarpState

BEFORE, AFTER = 300, 700
"""The steps kept on either side of the one that was asked for."""
LONGEST_SEARCH = 200_000
CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_uint64, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint64)
VALUE_TYPES = {"i": np.int64, "u": np.uint64, "f": np.float64, "b": np.int64}


class WarpTracer:
    def __init__(self, context: LaunchContext, seek: Seek) -> None:
        kernel, config = context.kernel, context.config
        self._namer = AccessNamer(context)
        self.callback = CALLBACK(self._called)
        self._kernel = kernel
        self._config = config
        self._seek = seek
        self._arrays = [each for each in kernel.layout.with_dynamic(config.dynamic_shared) if each.space == "shared"]
        self._written = {array: bytearray(array.size) for array in self._arrays}
        self._sees_every_store = not any(each.op in (Op.MEMMOVE, Op.MEMSET) for each in kernel.program.instructions())
        self._is_sought = cache(lambda place: not seek.lines or place.absolute() in seek.lines)
        self._codes = _element_codes(kernel)
        self._steps: deque[Step] = deque()
        self._count = 0
        self._at: int | None = None
        self._cut_short = False
        self._variables: dict[str, tuple[Number | None, ...]] = {}
        self._shared: dict[str, SharedArray] = {}
        self._lines: dict[int, int] = {}
        self._seen: set[int] = set()
        """The sites that the warp has passed since its last step, so that a loop on one line still takes steps."""

    def result(self, launch: int) -> Steps:
        return Steps(
            kernel=self._kernel.name,
            launch=launch,
            grid=self._config.grid,
            block=self._config.block,
            block_number=self._seek.block_number,
            warp=self._seek.warp,
            first=self._count - len(self._steps),
            steps=list(self._steps),
            at=max(0, self._count - 1) if self._at is None else self._at,
            found=self._at is not None,
            is_last=not self._cut_short,
        )

    def _called(self, address: int, site: int, mask: int, values: int) -> None:
        warp, instruction = abi.Warp.from_address(address), self._kernel.widened.sites[site].instruction
        if values:
            if instruction.op is not Op.ASSIGNMENT:
                self._access(instruction, mask, values, warp.number == self._seek.warp)
            elif warp.number == self._seek.warp:
                self._assign(instruction, mask, values)
            return
        assert instruction.location
        place, last = Place(*instruction.location), self._steps[-1] if self._steps else None
        self._lines[warp.number] = place.line
        if warp.number != self._seek.warp:
            return
        if last and last.place == place and mask & last.lanes and site not in self._seen:
            self._seen.add(site)
            return
        self._seen = {site}
        if self._at is None and self._count >= self._seek.step and self._is_sought(place) and not self._seek.to_stray:
            self._at = self._count
        self._steps.append(Step(place, mask, self._variables, self._read_shared(warp), self._warp_states(warp)))
        self._count += 1
        if self._at is None and len(self._steps) > BEFORE:
            self._steps.popleft()
        if self._count > (self._seek.step + LONGEST_SEARCH if self._at is None else self._at + AFTER):
            self._cut_short = abi.Worker.from_address(warp.worker).halted = True

    def _access(self, instruction: Instruction, mask: int, values: int, is_followed: bool) -> None:
        is_marked = instruction.op is not Op.LOAD and self._arrays
        if not (is_marked or is_followed):
            return
        every = host_bytes(values, 8 * WARP_SIZE).view(np.uint64).tolist()
        addresses = {lane: address for lane, address in enumerate(every) if mask >> lane & 1}
        if is_followed and self._steps:
            step = self._steps[-1]
            step.accesses.extend(self._namer.accesses(instruction, addresses))
            if self._at is None and self._seek.to_stray and self._is_sought(step.place):
                self._at = self._count - 1 if any(each.strays for each in step.accesses) else None
        scalar, count = moved_by(instruction)
        size = bytes_of(scalar) * count
        for array, flags in self._written.items() if is_marked else ():
            for start in (address - array.address for address in addresses.values()):
                if 0 <= start <= array.size - size:
                    flags[start : start + size] = b"\1" * size

    def _assign(self, instruction: Instruction, mask: int, values: int) -> None:
        name, kind = instruction.variant_as(SourceVariable)
        numbers = host_bytes(values, 8 * WARP_SIZE).view(VALUE_TYPES[kind])
        new = (numbers != 0 if kind == "b" else numbers).tolist()
        old = self._variables.get(name, (None,) * WARP_SIZE)
        merged = tuple(new[lane] if mask >> lane & 1 else old[lane] for lane in range(WARP_SIZE))
        if merged != old:
            self._variables = self._variables | {name: merged}

    def _read_shared(self, warp: "abi.Warp") -> dict[str, SharedArray]:
        start = abi.Block.from_address(warp.block).shared
        for array in self._arrays:
            data = ctypes.string_at(start + array.offset, array.size)
            written = bytes(self._written[array]) if self._sees_every_store else None
            now = SharedArray(self._codes.get(array.address, "i"), data, written, array.shape)
            if data and self._shared.get(array.name) != now:
                self._shared = self._shared | {array.name: now}
        return self._shared

    def _warp_states(self, warp: "abi.Warp") -> tuple[WarpState, ...]:
        block = abi.Block.from_address(warp.block)
        warps = (abi.Warp * block.warp_count).from_address(block.warps)
        return tuple(
            WarpState("waiting" if each.held else "ready" if each.alive else "finished", self._lines.get(number, 0))
            for number, each in enumerate(warps)
        )


def _element_codes(kernel: Kernel) -> dict[int, str]:
    """By each array's address, the type of the first access to it."""
    codes: dict[int, str] = {}
    definitions = kernel.program.kernel.definitions()
    for access, space in kernel.spaces.items():
        if space == "shared":
            type_ = moved_by(access)[0]
            for root in traits.roots(access.operands[0], definitions):
                if isinstance(root, Symbol):
                    codes.setdefault(kernel.addresses[root.name], STRUCT_CODES.get(type_, "i"))
    return codes
