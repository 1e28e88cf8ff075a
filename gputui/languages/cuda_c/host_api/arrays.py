"""CUDA arrays. One is plain device memory here, row after row, and its address is its handle."""

from ctypes import c_uint64

from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.copies import copy_rows
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.images import ChannelDescription, Image, image_of, read_format
from gputui.languages.cuda_c.host_api.session import Session

LAYERED = 1


@api
def cudaMallocArray(
    session: Session, array: Out[c_uint64], description: Address, width: Size, height: Size, flags: int
) -> None:
    array.set(_allocate(session, description, width, height, 0, flags))


@api
def cudaMalloc3DArray(
    session: Session, array: Out[c_uint64], description: Address, extent: Address, flags: int
) -> None:
    size = session.load(extent, "cudaExtent")
    if (flags & LAYERED and not size.depth) or (size.depth and not size.height and not flags & LAYERED):
        cause = "the depth counts the layers of a layered array, and any other with a depth needs a height"
        raise failure(INVALID_VALUE, cause, kind=Kind.BAD_TEXTURE)
    array.set(_allocate(session, description, size.width, size.height, size.depth, flags))


@api
def cudaGetChannelDesc(session: Session, description: Address, array: Address) -> None:
    channels, channel_bytes, kind = image_of(session, array).format
    session.store(description, ChannelDescription(*(8 * channel_bytes * (n < channels) for n in range(4)), kind))


def _allocate(session: Session, description: int, width: int, height: int, depth: int, flags: int) -> int:
    texel = read_format(session.load(description, ChannelDescription))
    if not width:
        raise failure(INVALID_VALUE, "the array's width is 0", kind=Kind.BAD_TEXTURE)
    pitch, rows, slices = width * texel.texel_bytes, max(height, 1), max(depth, 1)
    allocation = session.runtime.heap.allocate(pitch * rows * slices, "device")
    session.context.owned[allocation.address] = allocation
    session.context.arrays[allocation.address] = Image(allocation.address, texel, width, rows, pitch, slices, flags)
    return allocation.address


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
