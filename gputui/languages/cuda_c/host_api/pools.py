"""Allocating in stream order, from memory pools."""

from ctypes import c_int, c_uint64

from gputui.languages.cuda_c.host_api.allocation import disown
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.devices import checked_gpu
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.session import Session
from gputui.runtime.pools import Pool
from gputui.runtime.timeline import Stream
from gputui.runtime.work import StreamOrdered

REUSE_POLICIES = (1, 2, 3)
FIELDS = {4: "release_threshold", 5: "reserved", 6: "most_reserved", 7: "used", 8: "most_used"}
"""By `cudaMemPoolAttr`."""


@api
def cudaMallocAsync(session: Session, pointer: Out[c_uint64], size: Size, stream: Stream) -> None:
    cudaMallocFromPoolAsync(session, pointer, size, session.handle_of(session.pools[stream.gpu]), stream)


@api
def cudaMallocFromPoolAsync(
    session: Session, pointer: Out[c_uint64], size: Size, pool: Address, stream: Stream
) -> None:
    pointer.set(0)
    if size:
        allocation = session.runtime.pools.allocate(session.find(pool, Pool), size)
        session.context.owned[allocation.address] = allocation
        pointer.set(allocation.address)
        session.runtime.submit(stream, StreamOrdered(allocation, frees=False))


@api
def cudaFreeAsync(session: Session, pointer: Address, stream: Stream) -> None:
    """What a graph frees stays, for its every launch."""
    if pointer:
        allocation = disown(session, pointer, "cudaFree")
        session.runtime.submit(stream, StreamOrdered(allocation, frees=True))
        if stream not in session.runtime.captures.by_stream:
            session.runtime.heap.release(allocation)


@api
def cudaDeviceGetDefaultMemPool(session: Session, pool: Out[c_uint64], device: int) -> None:
    pool.set(session.handle_of(session.default_pools[checked_gpu(session, device)]))


@api
def cudaDeviceGetMemPool(session: Session, pool: Out[c_uint64], device: int) -> None:
    pool.set(session.handle_of(session.pools[checked_gpu(session, device)]))


@api
def cudaDeviceSetMemPool(session: Session, device: int, pool: Address) -> None:
    session.pools[checked_gpu(session, device)] = session.find(pool, Pool)


@api
def cudaMemPoolCreate(session: Session, pool: Out[c_uint64]) -> None:
    pool.set(session.handle_of(Pool()))


@api
def cudaMemPoolDestroy(session: Session, handle: Address) -> None:
    if (pool := session.find(handle, Pool)) in session.default_pools:
        raise failure(INVALID_VALUE, "a device's default pool cannot be destroyed")
    session.pools = [
        own if each is pool else each for each, own in zip(session.pools, session.default_pools, strict=True)
    ]
    session.destroy(pool)


@api
def cudaMemPoolTrimTo(session: Session, pool: Address, kept: Size) -> None:
    session.find(pool, Pool).trim(kept)


@api
def cudaMemPoolGetAttribute(session: Session, handle: Address, attribute: int, value: Address) -> None:
    pool = session.find(handle, Pool)
    session.store(value, c_int(1) if attribute in REUSE_POLICIES else c_uint64(getattr(pool, _field(attribute))))


@api
def cudaMemPoolSetAttribute(session: Session, handle: Address, attribute: int, address: Address) -> None:
    pool = session.find(handle, Pool)
    if attribute in REUSE_POLICIES:
        return
    field, value = _field(attribute), session.load(address, c_uint64).value
    allowed = (
        {"release_threshold": value}
        if value
        else {"release_threshold": 0, "most_reserved": pool.reserved, "most_used": pool.used}
    )
    if field not in allowed:
        raise failure(INVALID_VALUE, "only the threshold can be set, and the high marks be reset to 0")
    setattr(pool, field, allowed[field])


def _field(attribute: int) -> str:
    if attribute not in FIELDS:
        raise failure(INVALID_VALUE, f"there is no attribute {attribute}")
    return FIELDS[attribute]
