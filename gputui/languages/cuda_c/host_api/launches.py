"""Launching kernels, and asking about them."""

import ctypes
from ctypes import c_int, c_uint, c_uint64
from math import prod

from gputui.device.occupancy import occupancy
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.declarations import ENUMS, c_type
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.session import Session
from gputui.profile.constants import WARP_SIZE
from gputui.runtime.errors import CudaError, check_launch
from gputui.runtime.timeline import Stream


@api
def cudaLaunchKernel(
    session: Session, stub: Address, grid: Address, block: Address, arguments: Address, shared: Size, stream: Stream
) -> None:
    kernel = session.symbols.kernel(stub)
    _launch(session, kernel, _shape(session, grid, block, shared), arguments, stream)


@api
def cudaLaunchCooperativeKernel(
    session: Session, stub: Address, grid: Address, block: Address, arguments: Address, shared: Size, stream: Stream
) -> None:
    kernel, shape, runtime = session.symbols.kernel(stub), _shape(session, grid, block, shared), session.runtime
    check_launch(runtime.device, kernel, shape, runtime.host.place)
    resident = _blocks_per_sm(session, kernel, prod(shape.block), shared) * runtime.device.sms
    if prod(shape.grid) > resident:
        cause = f"{kernel.name} cannot be launched cooperatively: {resident} of its blocks fit on the GPU at once."
        advice = "Launch fewer blocks, and loop over the data."
        raise failure("cudaErrorCooperativeLaunchTooLarge", cause, advice, Kind.INVALID_LAUNCH, runtime.host.place)
    _launch(session, kernel, shape, arguments, stream)


@api
def cudaFuncGetAttributes(session: Session, attributes: Address, stub: Address) -> None:
    kernel, device = session.symbols.kernel(stub), session.runtime.device
    major, minor = device.compute_capability
    answer = c_type("cudaFuncAttributes")(
        sharedSizeBytes=kernel.static_shared,
        constSizeBytes=kernel.program.constant_bytes,
        localSizeBytes=kernel.local_bytes,
        maxThreadsPerBlock=kernel.max_threads or device.limits.threads_per_block,
        numRegs=kernel.registers,
        ptxVersion=10 * major + minor,
        binaryVersion=10 * major + minor,
        maxDynamicSharedSizeBytes=_most_dynamic_shared(session, kernel),
        preferredShmemCarveout=-1,
    )
    session.store(attributes, answer)


@api
def cudaFuncSetAttribute(session: Session, stub: Address, attribute: int, value: int) -> None:
    kernel, name = session.symbols.kernel(stub), ENUMS["cudaFuncAttribute"].get(attribute)
    if name == "cudaFuncAttributeMaxDynamicSharedMemorySize":
        most = session.runtime.device.limits.shared_per_block_opt_in - kernel.static_shared
        if not 0 <= value <= most:
            raise failure(INVALID_VALUE, f"{kernel.name} can have {most:,} bytes of dynamic shared memory at most")
        kernel.dynamic_shared_opt_in = value
    elif name is None or not -1 <= value <= 100:
        raise failure(INVALID_VALUE, "there is no such attribute or value")


@api
def cudaFuncSetCacheConfig(session: Session, stub: Address, preference: int) -> None:
    """Only a hint, on hardware too."""
    session.symbols.kernel(stub)


@api
def cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    session: Session, blocks: Out[c_int], stub: Address, threads: int, shared: Size
) -> None:
    if threads < 1:
        raise failure(INVALID_VALUE, "a block needs at least one thread")
    blocks.set(_blocks_per_sm(session, session.symbols.kernel(stub), threads, shared))


@api
def cudaOccupancyMaxPotentialBlockSize(
    session: Session, blocks: Out[c_int], threads: Out[c_int], stub: Address, shared: Size, most_threads: int
) -> None:
    """The largest block among those that keep the most threads resident."""
    kernel, device = session.symbols.kernel(stub), session.runtime.device
    most = min(limit for limit in (most_threads, kernel.max_threads, device.limits.threads_per_block) if limit > 0)
    fitting = {
        size: _blocks_per_sm(session, kernel, size, shared) for size in (*range(WARP_SIZE, most, WARP_SIZE), most)
    }
    best = max(fitting, key=lambda size: (size * fitting[size], size))
    blocks.set(fitting[best] * device.sms)
    threads.set(best if fitting[best] else 0)


def _launch(session: Session, kernel: Kernel, shape: LaunchConfig, arguments: int, stream: Stream) -> None:
    if session.fault:  # The device has stopped, though the host does not know yet.
        return
    session.last_launch = session.runtime.host.place
    try:
        session.runtime.launch(kernel, shape, stream, _parameters(session, kernel, arguments))
    except CudaError as error:
        if error.problem.kind in (Kind.INVALID_LAUNCH, Kind.NULL_ARGUMENT):
            raise
        session.fault = error
        session.report(error.problem)
        if session.runtime.launches_block:
            session.raise_any_fault()


def _shape(session: Session, grid: int, block: int, shared: int) -> LaunchConfig:
    return LaunchConfig(tuple(session.load(grid, c_uint * 3)), tuple(session.load(block, c_uint * 3)), shared)


def _parameters(session: Session, kernel: Kernel, arguments: int) -> bytes:
    """`arguments` points to one pointer for each parameter."""
    if not (layout := kernel.program.parameter_layout):
        return b""
    packed = ctypes.create_string_buffer(sum(layout[-1]))
    for (offset, size), address in zip(layout, session.load(arguments, c_uint64 * len(layout)), strict=True):
        session.native.move(ctypes.addressof(packed) + offset, address, size)
    return packed.raw


def _most_dynamic_shared(session: Session, kernel: Kernel) -> int:
    return kernel.dynamic_shared_opt_in or session.runtime.device.limits.shared_per_block - kernel.static_shared


def _blocks_per_sm(session: Session, kernel: Kernel, threads: int, shared: int) -> int:
    device = session.runtime.device
    if threads > device.limits.threads_per_block or shared > _most_dynamic_shared(session, kernel):
        return 0
    return occupancy(device, threads, kernel.registers_for(threads), kernel.static_shared + shared).blocks_per_sm
