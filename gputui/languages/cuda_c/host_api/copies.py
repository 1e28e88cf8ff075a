"""Copying and filling memory. Every form comes down to `copy_rows` or `_fill`."""

from typing import Any, NamedTuple

from numpy.lib.stride_tricks import as_strided

from gputui.executor.host_pages import untouched_bytes
from gputui.executor.memory import DEVICE_WINDOW, Allocation, Bytes, host_bytes
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Size, api
from gputui.languages.cuda_c.host_api.declarations import ENUMS
from gputui.languages.cuda_c.host_api.devices import checked_gpu
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.images import Image, image_of
from gputui.languages.cuda_c.host_api.session import Session
from gputui.problem import Problem
from gputui.profile.profile import Direction
from gputui.runtime.timeline import Stream
from gputui.runtime.work import Copy, Memset

HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, DEFAULT = range(5)
KINDS = ENUMS["cudaMemcpyKind"]
DIRECTIONS: dict[tuple[bool, bool], Direction] = {(False, True): "HtoD", (True, False): "DtoH", (True, True): "DtoD"}
"""A copy's direction, by whether the source and the destination are on the device."""
BAD_DIRECTION = "cudaErrorInvalidMemcpyDirection"
FEWEST_UNTOUCHED = 1 << 17
"""Smaller blocks come from pages that malloc has used before."""


class Box(NamedTuple):
    width: int
    """The bytes in a row."""
    height: int = 1
    depth: int = 1


class Rows(NamedTuple):
    """Where a box lies in memory."""

    address: int
    pitch: int
    slice_pitch: int = 0

    def span(self, box: Box) -> int:
        return (box.depth - 1) * self.slice_pitch + (box.height - 1) * self.pitch + box.width

    def view(self, box: Box) -> Bytes:
        return as_strided(host_bytes(self.address, self.span(box)), box[::-1], (self.slice_pitch, self.pitch, 1))


@api
def cudaMemcpy(session: Session, to: Address, source: Address, size: Size, kind: int) -> None:
    copy_rows(session, to, size, source, size, size, 1, kind)


@api
def cudaMemcpyAsync(session: Session, to: Address, source: Address, size: Size, kind: int, stream: Stream) -> None:
    copy_rows(session, to, size, source, size, size, 1, kind, stream)


@api
def cudaMemcpyPeer(session: Session, to: Address, to_device: int, source: Address, device: int, size: Size) -> None:
    cudaMemcpyPeerAsync(session, to, to_device, source, device, size, session.stream(0))


@api
def cudaMemcpyPeerAsync(
    session: Session, to: Address, to_device: int, source: Address, device: int, size: Size, stream: Stream
) -> None:
    for each in (to_device, device):
        checked_gpu(session, each)
    cudaMemcpyAsync(session, to, source, size, DEVICE_TO_DEVICE, stream)


@api
def cudaMemcpy2D(
    session: Session, to: Address, to_pitch: Size, source: Address, pitch: Size, width: Size, height: Size, kind: int
) -> None:
    copy_rows(session, to, to_pitch, source, pitch, width, height, kind)


@api
def cudaMemcpy2DAsync(
    session: Session,
    to: Address,
    to_pitch: Size,
    source: Address,
    pitch: Size,
    width: Size,
    height: Size,
    kind: int,
    stream: Stream,
) -> None:
    copy_rows(session, to, to_pitch, source, pitch, width, height, kind, stream)


@api
def cudaMemcpy3D(session: Session, parameters: Address) -> None:
    _copy_3d(session, session.load(parameters, "cudaMemcpy3DParms"), None)


@api
def cudaMemcpy3DAsync(session: Session, parameters: Address, stream: Stream) -> None:
    _copy_3d(session, session.load(parameters, "cudaMemcpy3DParms"), stream)


@api
def cudaMemcpyToSymbol(session: Session, symbol: Address, source: Address, size: Size, offset: Size, kind: int) -> None:
    cudaMemcpy(session, _symbol(session, symbol, offset, kind, HOST_TO_DEVICE), source, size, kind)


@api
def cudaMemcpyToSymbolAsync(
    session: Session, symbol: Address, source: Address, size: Size, offset: Size, kind: int, stream: Stream
) -> None:
    cudaMemcpyAsync(session, _symbol(session, symbol, offset, kind, HOST_TO_DEVICE), source, size, kind, stream)


@api
def cudaMemcpyFromSymbol(session: Session, to: Address, symbol: Address, size: Size, offset: Size, kind: int) -> None:
    cudaMemcpy(session, to, _symbol(session, symbol, offset, kind, DEVICE_TO_HOST), size, kind)


@api
def cudaMemcpyFromSymbolAsync(
    session: Session, to: Address, symbol: Address, size: Size, offset: Size, kind: int, stream: Stream
) -> None:
    cudaMemcpyAsync(session, to, _symbol(session, symbol, offset, kind, DEVICE_TO_HOST), size, kind, stream)


@api
def cudaMemset(session: Session, pointer: Address, value: int, size: Size) -> None:
    _fill(session, Rows(pointer, size), value, Box(size), None)


@api
def cudaMemsetAsync(session: Session, pointer: Address, value: int, size: Size, stream: Stream) -> None:
    _fill(session, Rows(pointer, size), value, Box(size), stream)


@api
def cudaMemset2D(session: Session, pointer: Address, pitch: Size, value: int, width: Size, height: Size) -> None:
    _fill(session, Rows(pointer, pitch), value, Box(width, height), None)


@api
def cudaMemset2DAsync(
    session: Session, pointer: Address, pitch: Size, value: int, width: Size, height: Size, stream: Stream
) -> None:
    _fill(session, Rows(pointer, pitch), value, Box(width, height), stream)


@api
def cudaMemset3D(session: Session, pitched: Address, value: int, extent: Address) -> None:
    cudaMemset3DAsync(session, pitched, value, extent, session.stream(0))


@api
def cudaMemset3DAsync(session: Session, pitched: Address, value: int, extent: Address, stream: Stream) -> None:
    rows = _rows(session.load(pitched, "cudaPitchedPtr"))
    _fill(session, rows, value, _box(session.load(extent, "cudaExtent")), stream)


def copy_rows(
    session: Session,
    to: int,
    to_pitch: int,
    source: int,
    source_pitch: int,
    width: int,
    height: int,
    kind: int,
    stream: Stream | None = None,
) -> None:
    """With no stream, the call is not of the `Async` kind."""
    _copy(session, Rows(to, to_pitch), Rows(source, source_pitch), Box(width, height), kind, stream)


def _copy_3d(session: Session, copy: Any, stream: Stream | None) -> None:
    """Where an array takes part, the extent counts its texels."""
    ends = (copy.dstArray, copy.dstPtr, copy.dstPos), (copy.srcArray, copy.srcPtr, copy.srcPos)
    images = [image_of(session, array) if array else None for array, _, _ in ends]
    box = _box(copy.extent)
    box = box._replace(width=box.width * max(image.format.texel_bytes if image else 1 for image in images))
    to, source = (
        _rows_in(image, at, box) if image else _rows(pitched, at)
        for image, (_, pitched, at) in zip(images, ends, strict=True)
    )
    _copy(session, to, source, box, copy.kind, stream)


def _rows_in(image: Image, at: Any, box: Box) -> Rows:
    column, slice_pitch = at.x * image.format.texel_bytes, image.pitch * image.height
    if column + box.width > image.pitch or at.y + box.height > image.height or at.z + box.depth > image.depth:
        cause = f"the copy leaves the array, which is {image.width:,} by {image.height:,} by {image.depth:,} texels"
        raise failure(INVALID_VALUE, cause, "With an array, the extent's width counts texels.", Kind.OUT_OF_BOUNDS)
    return Rows(image.address + at.z * slice_pitch + at.y * image.pitch + column, image.pitch, slice_pitch)


def _copy(session: Session, to: Rows, source: Rows, box: Box, kind: int, stream: Stream | None) -> None:
    runtime, size = session.runtime, box.width * box.height * box.depth
    if kind not in KINDS:
        raise failure(BAD_DIRECTION, f"{kind} is not a cudaMemcpyKind", kind=Kind.BAD_COPY)
    if not size:
        return
    if stream is None:
        session.raise_any_fault()
    ends = (
        _find(session, "source", source, box, KINDS[kind] if kind in (DEVICE_TO_HOST, DEVICE_TO_DEVICE) else ""),
        _find(session, "destination", to, box, KINDS[kind] if kind in (HOST_TO_DEVICE, DEVICE_TO_DEVICE) else ""),
    )
    if session.fault:
        return
    if runtime.settings.check:
        _warn_of_wrong_direction(session, kind, *ends)
    to, source = _in_process(to, ends[1]), _in_process(source, ends[0])
    if direction := DIRECTIONS.get((_on_device(ends[0]), _on_device(ends[1]))):
        pinned = direction != "DtoD" and all(ends)
        target, is_large = to.view(box), direction == "DtoH" and not pinned and size >= FEWEST_UNTOUCHED
        untouched = untouched_bytes(target.ctypes.data, size) if is_large and target.flags.c_contiguous else 0
        copy = Copy(direction, target, source.view(box), size, pinned, stream is None, untouched)
        runtime.submit(stream or session.stream(0), copy)
    else:
        session.native.move_rows(to.view(box), source.view(box))
        runtime.synchronize(stream or session.stream(0))
        runtime.clock.spend(size / runtime.device.to_host.pageable_rate)


def _warn_of_wrong_direction(session: Session, kind: int, source: Allocation | None, to: Allocation | None) -> None:
    """The copy works, since the driver goes by the pointers. Managed memory is on both sides."""
    if kind == DEFAULT or any(end and end.kind == "managed" for end in (source, to)):
        return
    if kind != (true_kind := DEVICE_TO_HOST * _on_device(source) + HOST_TO_DEVICE * _on_device(to)):
        message = f"This copy says {KINDS[kind]}, but its pointers make it {KINDS[true_kind]}."
        advice = "The destination comes first, and the direction must match the pointers."
        session.report(Problem(Kind.BAD_COPY, message, advice, session.here, "warning"))


def _fill(session: Session, rows: Rows, value: int, box: Box, stream: Stream | None) -> None:
    if all(box):
        runtime, allocation = session.runtime, _find(session, "destination", rows, box, "cudaMemset")
        target = _in_process(rows, allocation).view(box)
        runtime.submit(stream or session.stream(0), Memset(target, value, blocking=stream is None))
        if stream is None and not _on_device(allocation):
            runtime.synchronize(session.stream(0))


def _find(session: Session, role: str, rows: Rows, box: Box, device_wanted_by: str) -> Allocation | None:
    """The allocation that holds one end of a copy, or None for the program's own memory."""
    memory, address = session.runtime.memory, rows.address
    if box.width > rows.pitch:
        cause = f"a row of {box.width:,} bytes is wider than the {role}'s pitch of {rows.pitch:,}"
        raise failure("cudaErrorInvalidPitchValue", cause, "Widths and pitches are both in bytes.", Kind.BAD_COPY)
    if allocation := memory.find(address):
        if (room := allocation.address + allocation.size - address) < rows.span(box):
            cause = f"it spans {rows.span(box):,} bytes, and its {role} has only {room:,}"
            advice = "Compare the size with the allocation's."
            raise failure(INVALID_VALUE, cause, advice, Kind.OUT_OF_BOUNDS, allocation.place)
        return allocation
    if not address:
        raise failure(INVALID_VALUE, f"its {role} is a null pointer", "Allocate it first.", Kind.BAD_COPY)
    if address in DEVICE_WINDOW and memory.was_freed(address):
        cause, free = f"its {role} was freed already", session.runtime.heap.frees.place_of(address)
        raise failure(INVALID_VALUE, cause, "Free it after its last use.", Kind.USE_AFTER_FREE, free)
    if address in DEVICE_WINDOW:
        raise failure(
            INVALID_VALUE, f"its {role} lies outside every allocation", "Check the offset.", Kind.OUT_OF_BOUNDS
        )
    if device_wanted_by:
        advice = "The destination comes first, and the direction must match the pointers."
        if session.symbols.is_shadow(address):
            advice = (
                "Reach a __device__ variable with cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress."
            )
        elif device_wanted_by not in KINDS.values():
            advice = "Use memset for host memory."
        cause = f"{device_wanted_by} needs a {role} on the device, and this one is host memory"
        raise failure(INVALID_VALUE, cause, advice, Kind.BAD_COPY)
    return None


def _symbol(session: Session, symbol: int, offset: int, kind: int, usual_kind: int) -> int:
    address = session.symbols.variable(symbol).address + offset
    if kind not in (usual_kind, DEVICE_TO_DEVICE, DEFAULT):
        raise failure(BAD_DIRECTION, "the direction is wrong", f"Use {KINDS[usual_kind]}.", Kind.BAD_COPY)
    return address


def _on_device(allocation: Allocation | None) -> bool:
    return allocation is not None and allocation.kind != "pinned"


def _in_process(rows: Rows, allocation: Allocation | None) -> Rows:
    return Rows(rows.address - allocation.address + allocation.host, *rows[1:]) if allocation else rows


def _rows(pitched: Any, at: Any = None) -> Rows:
    slice_pitch = pitched.pitch * pitched.ysize
    offset = at.x + at.y * pitched.pitch + at.z * slice_pitch if at else 0
    return Rows(pitched.ptr + offset, pitched.pitch, slice_pitch)


def _box(extent: Any) -> Box:
    return Box(extent.width, extent.height, extent.depth)
