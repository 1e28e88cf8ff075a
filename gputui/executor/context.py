"""One launch as its messages see it: threads by their coordinates, and addresses as the kernel would name them."""

import struct
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any

from gputui.device.spec import Device
from gputui.executor import abi, traits
from gputui.executor.kernel import Kernel, LaunchConfig, place_of
from gputui.executor.layout import PlacedArray
from gputui.executor.memory import Allocation, Memory
from gputui.ir.code import Instruction, Parameter
from gputui.problem import Moment
from gputui.profile.profile import coordinates


@dataclass
class LaunchContext:
    kernel: Kernel
    config: LaunchConfig
    parameters: bytes
    memory: Memory
    device: Device
    texts: list[str] = field(default_factory=list)
    """What a front end's own bounds checks have said."""

    @cached_property
    def arrays(self) -> list[PlacedArray]:
        return self.kernel.layout.with_dynamic(self.config.dynamic_shared)

    def writable(self) -> set[Allocation] | None:
        """None if it may write anywhere."""
        roots = self.kernel.written_roots
        return None if None in roots else {each for root in roots if root and (each := self._behind(root))}

    def has_aliased_atomics(self) -> bool:
        """Whether an array that seems to be used by atomics alone has come in by another parameter too."""
        roots = self.kernel.combinable_roots
        words = (Parameter("i64", offset) for offset in range(0, len(self.parameters) - 7, 8))
        others = {self._behind(each) for each in words if each not in roots} - {None}
        own = set(map(self._behind, roots))
        return len(own) < len(roots) or None in own or not own.isdisjoint(others)

    def _behind(self, root: traits.Root) -> Allocation | None:
        if isinstance(root, Parameter):
            return self.memory.find(self._word(root.offset)) if root.type == "i64" else None
        return self.memory.find(self.kernel.addresses[root.name])

    def who(self, fault: Any) -> str:
        return (
            f"thread {coordinates(fault.thread, self.config.block)} of block "
            f"{coordinates(fault.block, self.config.grid)}"
        )

    def moment(self, fault: Any, instruction: Instruction) -> Moment | None:
        place = place_of(instruction.location)
        return Moment(place, fault.block, fault.thread, fault.kind == abi.FaultKind.WILD_ADDRESS) if place else None

    def holder(self, address: int) -> PlacedArray | Allocation | None:
        inside = (array for array in self.arrays if 0 <= address - array.address < array.size)
        return next(inside, None) or self.memory.find(address)

    def element(self, access: Instruction, holder: PlacedArray | Allocation, address: int, width: int) -> str:
        number = (address - holder.address) // width
        return self.named(access, holder, address, width) or f"element {number:,} of {origin_of(holder)}"

    def named(self, access: Instruction, holder: PlacedArray | Allocation, address: int, width: int) -> str | None:
        """`As[3][5]`, where the kernel has a name for the array."""
        name, start, strides = holder.name, holder.address, [width]
        if isinstance(holder, PlacedArray) and holder.shape:
            strides = [holder.size // prod(holder.shape[: axis + 1]) for axis in range(len(holder.shape))]
        elif isinstance(holder, Allocation) and (offset := self._parameter_behind(access, holder)) is not None:
            name, start = self.kernel.program.pointer_names[offset], self._word(offset)
            strides = self._strides_after(offset) or strides
        if not name.isidentifier():
            return None
        indices, rest = [0] * len(strides), address - start
        for axis in sorted(range(len(strides)), key=lambda axis: -abs(strides[axis])):
            indices[axis], rest = divmod(rest, strides[axis]) if strides[axis] else (0, rest)
        return f"{name}[{self.kernel.dialect.between_indices.join(map(str, indices))}]"

    def name_of(self, access: Instruction, allocation: Allocation) -> str:
        """Empty if the kernel has none for it."""
        offset = self._parameter_behind(access, allocation)
        return allocation.name if offset is None else self.kernel.program.pointer_names[offset]

    def _parameter_behind(self, access: Instruction, allocation: Allocation) -> int | None:
        program = self.kernel.program
        roots = traits.roots(access.operands[0], program.kernel.definitions(), traits.POINTER_ARITHMETIC)
        offsets = sorted(
            root.offset for root in roots if isinstance(root, Parameter) and root.offset in program.pointer_names
        )
        return next((each for each in offsets if 0 <= self._word(each) - allocation.address <= allocation.size), None)

    def _strides_after(self, offset: int) -> list[int]:
        names = self.kernel.program.pointer_names
        words = [self._word(each) for each in names if each >= offset and names[each] == names[offset]]
        return words[len(words) // 2 + 1 :] if self.kernel.dialect.passes_shapes else []

    def _word(self, offset: int) -> int:
        return int(struct.unpack_from("q", self.parameters, offset)[0])


def origin_of(holder: PlacedArray | Allocation) -> str:
    if isinstance(holder, PlacedArray):
        return f"{holder.space} array {holder.name}" if holder.name.isidentifier() else holder.name
    return holder.name or "the array" + (f" allocated on line {holder.place.line}" if holder.place else "")
