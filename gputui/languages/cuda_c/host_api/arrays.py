"""CUDA arrays. One is plain device memory here, row after row, and its address is its handle."""

from ctypes import c_int, c_uint64
from typing import NamedTuple

from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.copies import copy_rows
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.session import BAD_HANDLE, Session

SIGNED, UNSIGNED, FLOAT = range(3)
CHANNEL_BITS = {SIGNED: (8, 16, 32), UNSIGNED: (8, 16, 32), FLOAT: (32,)}
ChannelDescription = c_int * 5


class Format(NamedTuple):
    channels: int
    channel_bytes: int
    kind: int

    @property
    def texel_bytes(self) -> int:
        return self.channels * self.channel_bytes


class Image(NamedTuple):
    address: int
    format: Format
    width: int
    height: int
    pitch: int


def read_format(description: list[int]) -> Format:
    *bits, kind = description
    channels = bits.count(bits[0])
    if bits[0] not in CHANNEL_BITS.get(kind, ()) or channels == 3 or any(bits[channels:]):
        cause = "a texel has 1, 2 or 4 equal channels, each a float or an integer of 8, 16 or 32 bits"
        raise failure("cudaErrorInvalidChannelDescriptor", cause, "Use cudaCreateChannelDesc<T>().", Kind.BAD_TEXTURE)
    return Format(channels, bits[0] // 8, kind)


def image_of(session: Session, array: int) -> Image:
    if array not in session.context.arrays:
        raise failure(
            BAD_HANDLE, "the array was never allocated, or was freed", "Use cudaMallocArray.", Kind.BAD_HANDLE
        )
    image: Image = session.context.arrays[array]
    return image


@api
def cudaMallocArray(session: Session, array: Out[c_uint64], description: Address, width: Size, height: Size) -> None:
    texel = read_format(session.load(description, ChannelDescription))
    if not width:
        raise failure(INVALID_VALUE, "the array's width is 0", kind=Kind.BAD_TEXTURE)
    pitch, rows = width * texel.texel_bytes, max(height, 1)
    allocation = session.runtime.heap.allocate(pitch * rows, "device")
    session.context.owned[allocation.address] = allocation
    session.context.arrays[allocation.address] = Image(allocation.address, texel, width, rows, pitch)
    array.set(allocation.address)


@api
def cudaFreeArray(session: Session, array: Address) -> None:
    if array:
        session.runtime.heap.free(session.context.owned.pop(image_of(session, array).address))
        del session.context.arrays[array]


@api
def cudaMemcpy2DToArray(
    session: Session,
    array: Address,
    column: Size,
    row: Size,
    source: Address,
    pitch: Size,
    width: Size,
    height: Size,
    kind: int,
) -> None:
    image = image_of(session, array)
    copy_rows(session, _corner(image, column, row, width), image.pitch, source, pitch, width, height, kind)


@api
def cudaMemcpy2DFromArray(
    session: Session,
    to: Address,
    pitch: Size,
    array: Address,
    column: Size,
    row: Size,
    width: Size,
    height: Size,
    kind: int,
) -> None:
    image = image_of(session, array)
    copy_rows(session, to, pitch, _corner(image, column, row, width), image.pitch, width, height, kind)


@api
def cudaMemcpyToArray(
    session: Session, array: Address, column: Size, row: Size, source: Address, size: Size, kind: int
) -> None:
    copy_rows(session, _corner(image_of(session, array), column, row), size, source, size, size, 1, kind)


@api
def cudaMemcpyFromArray(
    session: Session, to: Address, array: Address, column: Size, row: Size, size: Size, kind: int
) -> None:
    copy_rows(session, to, size, _corner(image_of(session, array), column, row), size, size, 1, kind)


def _corner(image: Image, column: int, row: int, width: int = 0) -> int:
    if column + width > image.pitch or row >= image.height:
        cause = f"the copy leaves the array, which has {image.height:,} rows of {image.pitch:,} bytes"
        raise failure(INVALID_VALUE, cause, "The column and the width are both in bytes.", Kind.OUT_OF_BOUNDS)
    return image.address + row * image.pitch + column
