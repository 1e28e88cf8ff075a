"""Tells the stepper which elements of which arrays a warp's addresses mean."""

from collections.abc import Iterator
from functools import cache

from gputui.executor.context import LaunchContext, origin_of
from gputui.executor.layout import PlacedArray
from gputui.executor.memory import Allocation
from gputui.executor.overruns import find_overrun
from gputui.ir.code import Instruction, bytes_of
from gputui.ir.operations import Op
from gputui.profile.constants import WARP_SIZE
from gputui.profile.stepping import ROW, Access, Number

STRUCT_CODES = {"i8": "B", "i16": "h", "i32": "i", "i64": "q", "half": "e", "float": "f", "double": "d"}


def moved_by(access: Instruction) -> tuple[str, int]:
    """The type of a value, and how many of them each lane moves."""
    values = access.results[:1] if access.op is Op.ATOMIC else access.results or access.operands[1:]
    return values[0].type, len(values)


class AccessNamer:
    def __init__(self, context: LaunchContext) -> None:
        self._context = context
        self._name = cache(self._name_of)

    def accesses(self, instruction: Instruction, addresses: dict[int, int]) -> Iterator[Access]:
        """`addresses` are by lane. Lanes may reach different arrays."""
        scalar = moved_by(instruction)[0]
        width, holder = bytes_of(scalar), None
        by_array: dict[PlacedArray | Allocation, list[int | None]] = {}
        for lane, address in addresses.items():
            wrapped_by = 0
            if not (
                (holder and 0 <= address - holder.address < holder.size) or (holder := self._context.holder(address))
            ):
                if not (overrun := find_overrun(self._context, address, width)):
                    continue
                holder, _, wrapped_by = overrun
            by_array.setdefault(holder, [None] * WARP_SIZE)[lane] = (address - wrapped_by - holder.address) // width
        for array, elements in by_array.items():
            yield Access(
                "load" if instruction.op is Op.LOAD else "store" if instruction.op is Op.STORE else "atomic",
                self._name(instruction, array),
                isinstance(array, PlacedArray) and array.space == "shared",
                array.size // width,
                tuple(elements),
                _rows_around(array, scalar, elements) if isinstance(array, Allocation) else {},
            )

    def _name_of(self, access: Instruction, array: PlacedArray | Allocation) -> str:
        return (
            array.name if isinstance(array, PlacedArray) else self._context.name_of(access, array) or origin_of(array)
        )


def _rows_around(array: Allocation, scalar: str, elements: list[int | None]) -> dict[int, Number]:
    width = bytes_of(scalar)
    values = array.on_gpu[: array.size // width * width].view(STRUCT_CODES.get(scalar, f"u{min(width, 8)}"))
    starts = sorted(
        {min(max(0, at), len(values) - 1) // ROW * ROW for at in elements if at is not None and len(values)}
    )
    return {at: value for start in starts for at, value in enumerate(values[start : start + ROW].tolist(), start)}
