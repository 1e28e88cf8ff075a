"""Errors, and the device as a whole."""

from ctypes import c_int, c_size_t, c_uint
from dataclasses import fields

from gputui import limits
from gputui.executor.limits import DeviceLimits
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api, api_without_context
from gputui.languages.cuda_c.host_api.declarations import ENUMS, c_type
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.properties import attribute_of, properties_of
from gputui.languages.cuda_c.host_api.session import Context, Session
from gputui.reports.units import counted

VERSION = 13000
SCHEDULE_MASK, BLOCKING_SYNC, MAP_HOST, DEVICE_FLAGS = 7, 4, 8, 0xFF
LIMITS = [field.name for field in fields(DeviceLimits)]
FOUR_BYTE_BANKS = PERFORMANCE_RANK = 1


@api_without_context
def cudaGetLastError(session: Session) -> int:
    code = cudaPeekAtLastError(session)
    session.last_errors.pop(session.thread, None)
    return code


@api_without_context
def cudaPeekAtLastError(session: Session) -> int:
    return session.last_errors.get(session.thread, 0)


@api_without_context
def cudaGetDeviceCount(session: Session, count: Out[c_int]) -> None:
    count.set(len(session.runtime.gpus))


@api_without_context
def cudaGetDevice(session: Session, device: Out[c_int]) -> None:
    device.set(session.runtime.host.gpu)


@api_without_context
def cudaChooseDevice(session: Session, device: Out[c_int]) -> None:
    device.set(0)


@api_without_context
def cudaSetDevice(session: Session, device: int) -> None:
    session.runtime.host.choose_gpu(checked_gpu(session, device))
    session.runtime.host.create_context()


@api_without_context
def cudaGetDeviceProperties(session: Session, properties: Address, device: int) -> None:
    fields = properties_of(session.runtime.device)
    fields["pciBusID"] = fields.get("pciBusID", 0) + checked_gpu(session, device)
    session.store(properties, c_type("cudaDeviceProp")(**fields))


@api_without_context
def cudaDeviceGetAttribute(session: Session, value: Out[c_int], attribute: int, device: int) -> None:
    checked_gpu(session, device)
    if attribute not in ENUMS["cudaDeviceAttr"]:
        raise failure(INVALID_VALUE, f"there is no attribute {attribute}")
    value.set(attribute_of(session.runtime.device, ENUMS["cudaDeviceAttr"][attribute]))


@api_without_context
def cudaDriverGetVersion(session: Session, version: Out[c_int]) -> None:
    version.set(VERSION)


@api_without_context
def cudaRuntimeGetVersion(session: Session, version: Out[c_int]) -> None:
    version.set(VERSION)


@api_without_context
def cudaDeviceCanAccessPeer(session: Session, can: Out[c_int], device: int, peer: int) -> None:
    can.set(checked_gpu(session, device) != checked_gpu(session, peer))


@api_without_context
def cudaDeviceGetP2PAttribute(session: Session, value: Out[c_int], attribute: int, device: int, peer: int) -> None:
    if checked_gpu(session, device) == checked_gpu(session, peer):
        raise failure("cudaErrorInvalidDevice", "a GPU is not its own peer")
    value.set(attribute != PERFORMANCE_RANK)


@api
def cudaDeviceEnablePeerAccess(session: Session, peer: int) -> None:
    gpu = session.runtime.gpus[session.runtime.host.gpu]
    if checked_gpu(session, peer) == gpu.number:
        raise failure("cudaErrorInvalidDevice", "a GPU is not its own peer")
    if peer in gpu.peers:
        raise failure("cudaErrorPeerAccessAlreadyEnabled", f"GPU {gpu.number} has access to GPU {peer} already")
    gpu.peers.add(peer)


@api
def cudaDeviceDisablePeerAccess(session: Session, peer: int) -> None:
    gpu = session.runtime.gpus[session.runtime.host.gpu]
    if checked_gpu(session, peer) not in gpu.peers:
        raise failure("cudaErrorPeerAccessNotEnabled", f"GPU {gpu.number} has no access to GPU {peer}")
    gpu.peers.remove(peer)


@api_without_context
def cudaSetDeviceFlags(session: Session, flags: int) -> None:
    schedule = flags & SCHEDULE_MASK
    if flags & ~DEVICE_FLAGS or schedule.bit_count() > 1:
        raise failure(INVALID_VALUE, f"{flags} is not a set of device flags")
    session.context.flags = flags
    if schedule:
        session.runtime.host.sync = "block" if schedule == BLOCKING_SYNC else "spin"


@api_without_context
def cudaGetDeviceFlags(session: Session, flags: Out[c_uint]) -> None:
    flags.set(session.context.flags | MAP_HOST)


@api
def cudaDeviceSetLimit(session: Session, limit: int, value: Size) -> None:
    setattr(session.runtime.limits, _limit_name(limit), value)


@api
def cudaDeviceGetLimit(session: Session, value: Out[c_size_t], limit: int) -> None:
    value.set(getattr(session.runtime.limits, _limit_name(limit)))


@api
def cudaDeviceSetCacheConfig(session: Session, preference: int) -> None:
    session.context.cache_preference = preference


@api
def cudaDeviceGetCacheConfig(session: Session, preference: Out[c_int]) -> None:
    preference.set(session.context.cache_preference)


@api
def cudaDeviceSetSharedMemConfig(session: Session, banks: int) -> None:
    """Only Kepler could change its banks; other devices ignore the request."""


@api
def cudaDeviceGetSharedMemConfig(session: Session, banks: Out[c_int]) -> None:
    banks.set(FOUR_BYTE_BANKS)


@api
def cudaDeviceSynchronize(session: Session) -> None:
    session.runtime.synchronize()
    session.raise_any_fault()


@api_without_context
def cudaDeviceReset(session: Session) -> None:
    runtime, context, gpu = session.runtime, session.context, session.runtime.host.gpu
    runtime.synchronize()
    session.report_leaks(each for each in context.owned.values() if each.gpu == gpu)
    for allocation in (*context.owned.values(), *context.registered.values()):
        if allocation.gpu == gpu:
            runtime.heap.release(allocation)
    session.symbols.reset()
    session.context = context.without(gpu) if runtime.host.contexts - {gpu} else Context()
    session.fault, session.fault_is_known = None, False
    runtime.reset()


@api
def cudaProfilerStart(session: Session) -> None:
    session.runtime.set_profiling(True)


@api
def cudaProfilerStop(session: Session) -> None:
    session.runtime.set_profiling(False)


def checked_gpu(session: Session, device: int) -> int:
    if device not in range(count := len(session.runtime.gpus)):
        cause = f"there is no device {device}: this run has {counted(count, 'GPU')}"
        kind = Kind.WRONG_GPU if 0 < device < limits.GPUS else Kind.API_ERROR
        raise failure("cudaErrorInvalidDevice", cause, "They are numbered from 0. Ask for more with --gpus N.", kind)
    return device


def _limit_name(limit: int) -> str:
    if limit not in range(len(LIMITS)):
        raise failure("cudaErrorUnsupportedLimit", f"there is no limit {limit}")
    return LIMITS[limit]
