"""Allocating and freeing memory, and asking about it."""

from ctypes import c_size_t, c_uint64

from gputui.device.occupancy import round_up
from gputui.executor.memory import DEVICE_WINDOW, Allocation, MemoryKind, host_bytes
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.declarations import c_type
from gputui.languages.cuda_c.host_api.devices import checked_gpu
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.session import FREED_BY, Session
from gputui.runtime.timeline import Stream
from gputui.runtime.work import Prefetch

PITCH_UNIT = 512
MEMORY_TYPES = {"pinned": 1, "device": 2, "variable": 2, "constant": 2, "heap": 2, "managed": 3}
CPU = -1


@api
def cudaMalloc(session: Session, pointer: Out[c_uint64], size: Size) -> None:
    _allocate(session, pointer, size, "device")


@api
def cudaMallocPitch(session: Session, pointer: Out[c_uint64], pitch: Out[c_size_t], width: Size, height: Size) -> None:
    _allocate(session, pointer, round_up(width, PITCH_UNIT) * height, "device")
    pitch.set(round_up(width, PITCH_UNIT))


@api
def cudaMalloc3D(session: Session, pitched: Out[c_uint64], extent: Address) -> None:
    size = session.load(extent, "cudaExtent")
    pitch = round_up(size.width, PITCH_UNIT)
    session.store(pitched.address, c_type("cudaPitchedPtr")(0, pitch, size.width, size.height))
    _allocate(session, pitched, pitch * size.height * size.depth, "device")  # The pointer is its first field.


@api
def cudaMallocManaged(session: Session, pointer: Out[c_uint64], size: Size, flags: int) -> None:
    if flags not in (1, 2):
        raise failure(INVALID_VALUE, "the flags must be cudaMemAttachGlobal or cudaMemAttachHost")
    _allocate(session, pointer, size, "managed")


@api
def cudaMallocHost(session: Session, pointer: Out[c_uint64], size: Size) -> None:
    _allocate(session, pointer, size, "pinned")


@api
def cudaHostAlloc(session: Session, pointer: Out[c_uint64], size: Size) -> None:
    _allocate(session, pointer, size, "pinned")


@api
def cudaHostRegister(session: Session, pointer: Address, size: Size) -> None:
    if not pointer or not size or pointer in DEVICE_WINDOW:
        raise failure(INVALID_VALUE, "it needs a range of host memory")
    for known in session.runtime.memory.allocations():
        if known.address < pointer + size and pointer < known.address + known.size:
            raise failure("cudaErrorHostMemoryAlreadyRegistered", "part of the range is pinned already")
    session.context.registered[pointer] = session.runtime.heap.pin(host_bytes(pointer, size))


@api
def cudaHostUnregister(session: Session, pointer: Address) -> None:
    if pointer not in session.context.registered:
        raise failure("cudaErrorHostMemoryNotRegistered", "cudaHostRegister was not given this pointer")
    session.runtime.heap.release(session.context.registered.pop(pointer))


@api
def cudaFree(session: Session, pointer: Address) -> None:
    if pointer:
        session.raise_any_fault()
        session.runtime.captures.refuse_unsafe_call()
        session.runtime.heap.free(disown(session, pointer, "cudaFree"))


@api
def cudaFreeHost(session: Session, pointer: Address) -> None:
    if pointer:
        session.raise_any_fault()
        session.runtime.heap.free(disown(session, pointer, "cudaFreeHost"))


@api
def cudaMemGetInfo(session: Session, available: Address, total: Address) -> None:
    for address, value in ((available, session.runtime.heap.free_bytes), (total, session.runtime.device.memory.size)):
        if address:
            session.store(address, c_size_t(value))


@api
def cudaHostGetDevicePointer(session: Session, device: Out[c_uint64], host: Address) -> None:
    if host in DEVICE_WINDOW or not session.runtime.heap.is_pinned(host):
        advice = "Allocate it with cudaHostAlloc, or pin it with cudaHostRegister."
        raise failure(INVALID_VALUE, "the memory is not pinned", advice, Kind.NOT_PINNED)
    device.set(host)


@api
def cudaPointerGetAttributes(session: Session, attributes: Address, pointer: Address) -> None:
    answer = c_type("cudaPointerAttributes")(device=-2, hostPointer=pointer)
    if allocation := session.runtime.memory.find(pointer):
        answer.type, answer.device, answer.devicePointer = MEMORY_TYPES[allocation.kind], allocation.gpu, pointer
        answer.hostPointer = 0 if pointer in DEVICE_WINDOW else pointer
    session.store(attributes, answer)


@api
def cudaGetSymbolAddress(session: Session, pointer: Out[c_uint64], symbol: Address) -> None:
    pointer.set(session.symbols.variable(symbol).address)


@api
def cudaGetSymbolSize(session: Session, size: Out[c_size_t], symbol: Address) -> None:
    size.set(session.symbols.variable(symbol).size)


@api
def cudaMemPrefetchAsync(session: Session, pointer: Address, size: Size, device: int, stream: Stream) -> None:
    if device != CPU:
        checked_gpu(session, device)
    allocation = _check_managed(session, pointer, size)
    session.runtime.submit(stream, Prefetch(allocation, pointer - allocation.address, size, device != CPU))


@api
def cudaMemAdvise(session: Session, pointer: Address, size: Size) -> None:
    """Only a hint, which the model of page migration ignores."""
    _check_managed(session, pointer, size)


@api
def cudaStreamAttachMemAsync(session: Session, stream: Stream, pointer: Address, size: Size) -> None:
    _check_managed(session, pointer, size)


def _check_managed(session: Session, pointer: int, size: int) -> Allocation:
    allocation = session.runtime.memory.find(pointer)
    if not allocation or allocation.kind != "managed" or session.runtime.memory.view(pointer, size) is None:
        raise failure(INVALID_VALUE, "the range is not inside one managed allocation")
    return allocation


def _allocate(session: Session, pointer: Out[c_uint64], size: int, kind: MemoryKind) -> Allocation | None:
    pointer.set(0)
    session.runtime.captures.refuse_unsafe_call()
    if not size:
        return None
    allocation = session.runtime.heap.allocate(size, kind)
    session.context.owned[allocation.address] = allocation
    pointer.set(allocation.address)
    return allocation


def disown(session: Session, pointer: int, function: str) -> Allocation:
    owned, memory = session.context.owned, session.runtime.memory
    if pointer in session.context.arrays:
        raise failure(INVALID_VALUE, "that is a CUDA array", "Free it with cudaFreeArray.", Kind.BAD_FREE)
    if allocation := owned.get(pointer):
        if FREED_BY[allocation.kind] == function:
            return owned.pop(pointer)
        cause, advice = f"that is {allocation.kind} memory", f"Free it with {FREED_BY[allocation.kind]}."
    elif allocation := memory.find(pointer):
        cause, advice = "the pointer is not the start of an allocation", "Free the pointer that the allocation gave."
    elif memory.was_freed(pointer):
        advice = "Free each allocation once. cudaDeviceReset frees them all."
        raise failure(
            INVALID_VALUE,
            "the memory was freed already",
            advice,
            Kind.DOUBLE_FREE,
            session.runtime.heap.frees.place_of(pointer),
        )
    else:
        cause, advice = "the memory was not allocated by CUDA", "Use free for what malloc gave, and delete for new."
    raise failure(INVALID_VALUE, cause, advice, Kind.BAD_FREE, allocation.place if allocation else None)
