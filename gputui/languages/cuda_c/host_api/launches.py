"""Launching kernels, and asking about them."""

import ctypes
from ctypes import c_int, c_uint, c_uint64

from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.declarations import ENUMS, c_type
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.session import Session
from gputui.runtime.launch_limits import blocks_per_sm, fullest_block, most_dynamic_shared, most_threads
from gputui.runtime.timeline import Stream
from gputui.runtime.work import Launch


@api
def cudaLaunchKernel(
    session: Session, stub: Address, grid: Address, block: Address, arguments: Address, shared: Size, stream: Stream
) -> None:
    _launch(session, stub, _config(session, grid, block, shared), arguments, stream, cooperative=False)


@api
def cudaLaunchCooperativeKernel(
    session: Session, stub: Address, grid: Address, block: Address, arguments: Address, shared: Size, stream: Stream
) -> None:
    _launch(session, stub, _config(session, grid, block, shared), arguments, stream, cooperative=True)


@api
def cudaFuncGetAttributes(session: Session, attributes: Address, stub: Address) -> None:
    kernel, device = session.symbols.kernel(stub), session.runtime.device
    major, minor = device.compute_capability
    answer = c_type("cudaFuncAttributes")(
        sharedSizeBytes=kernel.static_shared,
        constSizeBytes=kernel.program.constant_bytes,
        localSizeBytes=kernel.local_bytes,
        maxThreadsPerBlock=most_threads(device, kernel),
        numRegs=kernel.registers,
        ptxVersion=session.symbols.architecture(stub),
        binaryVersion=10 * major + minor,
        maxDynamicSharedSizeBytes=most_dynamic_shared(device, kernel),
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
    blocks.set(blocks_per_sm(session.runtime.device, session.symbols.kernel(stub), threads, shared))


@api
def cudaOccupancyMaxPotentialBlockSize(
    session: Session, blocks: Out[c_int], threads: Out[c_int], stub: Address, shared: Size, at_most: int
) -> None:
    kernel, device = session.symbols.kernel(stub), session.runtime.device
    best = fullest_block(device, kernel, shared, at_most)
    fitting = blocks_per_sm(device, kernel, best, shared)
    blocks.set(fitting * device.sms)
    threads.set(best if fitting else 0)


def _launch(
    session: Session, stub: int, config: LaunchConfig, arguments: int, stream: Stream, cooperative: bool
) -> None:
    kernel = session.symbols.kernel(stub)
    session.submit(stream, Launch(kernel, config, packed_parameters(session, kernel, arguments), cooperative))


def _config(session: Session, grid: int, block: int, shared: int) -> LaunchConfig:
    return LaunchConfig(tuple(session.load(grid, c_uint * 3)), tuple(session.load(block, c_uint * 3)), shared)


def packed_parameters(session: Session, kernel: Kernel, arguments: int) -> bytes:
    """`arguments` points to one pointer for each parameter."""
    if not (layout := kernel.program.parameter_layout):
        return b""
    packed = ctypes.create_string_buffer(sum(layout[-1]))
    for (offset, size), address in zip(layout, session.load(arguments, c_uint64 * len(layout)), strict=True):
        session.native.move(ctypes.addressof(packed) + offset, address, size)
    return packed.raw
