"""LLVM's types and where their elements lie in memory."""

from dataclasses import dataclass
from functools import cache

from gputui.ir.code import bytes_of


@dataclass(frozen=True, slots=True)
class Array:
    element: "Type"
    length: int
    is_vector: bool = False


@dataclass(frozen=True, slots=True)
class Struct:
    fields: tuple["Type", ...]
    packed: bool = False


Type = str | Array | Struct
VOID = Struct(())


def aligned(offset: int, align: int) -> int:
    return offset + -offset % align


def _power_of_two(size: int) -> int:
    return 1 << max(size - 1, 0).bit_length()


@cache
def align_of(type_: Type) -> int:
    if isinstance(type_, Struct):
        return 1 if type_.packed else max(map(align_of, type_.fields), default=1)
    if isinstance(type_, Array) and not type_.is_vector:
        return align_of(type_.element)
    return size_of(type_)


@cache
def size_of(type_: Type) -> int:
    if isinstance(type_, str):
        return _power_of_two(bytes_of(type_))
    if isinstance(type_, Array):
        size = size_of(type_.element) * type_.length
        return _power_of_two(size) if type_.is_vector else size
    end = field_offsets(type_)[-1] + size_of(type_.fields[-1]) if type_.fields else 0
    return aligned(end, align_of(type_))


@cache
def field_offsets(struct: Struct) -> tuple[int, ...]:
    offsets, end = [], 0
    for field in struct.fields:
        offsets.append(end if struct.packed else aligned(end, align_of(field)))
        end = offsets[-1] + size_of(field)
    return tuple(offsets)


def member(type_: Type, index: int) -> tuple[int, Type]:
    """The offset and the type of one field or element."""
    if isinstance(type_, Struct):
        return field_offsets(type_)[index], type_.fields[index]
    if isinstance(type_, Array):
        return index * size_of(type_.element), type_.element
    raise ValueError(f"{type_} has no members")


def shape_of(type_: Type) -> tuple[int, ...]:
    return (type_.length, *shape_of(type_.element)) if isinstance(type_, Array) and not type_.is_vector else ()


def member_count(type_: Array | Struct) -> int:
    return type_.length if isinstance(type_, Array) else len(type_.fields)


@cache
def leaves(type_: Type) -> tuple[tuple[int, str], ...]:
    """The offset and the type of every scalar inside."""
    if isinstance(type_, str):
        return ((0, type_),)
    members = (member(type_, index) for index in range(member_count(type_)))
    return tuple((start + offset, scalar) for start, inner in members for offset, scalar in leaves(inner))


def leaf_range(type_: Type, path: list[int]) -> slice:
    """Which of the leaves belong to the member that `path` leads to."""
    start = 0
    for index in path:
        start += sum(len(leaves(member(type_, earlier)[1])) for earlier in range(index))
        type_ = member(type_, index)[1]
    return slice(start, start + len(leaves(type_)))
