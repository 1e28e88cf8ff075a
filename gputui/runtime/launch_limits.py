"""Which launches a device accepts, and the occupancy queries that help a program to choose one."""

from math import prod

from gputui.device.occupancy import occupancy
from gputui.device.spec import Device
from gputui.executor.kernel import Kernel
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.profile.constants import WARP_SIZE
from gputui.runtime.errors import CudaError
from gputui.runtime.work import Launch

LOCAL_BYTES = 512 << 10


def most_threads(device: Device, kernel: Kernel) -> int:
    most, needed = (
        min(kernel.max_threads or device.limits.threads_per_block, device.limits.threads_per_block),
        kernel.surely_needed_registers,
    )
    return next((size for size in range(most, 0, -WARP_SIZE) if kernel.registers_allowed(size) >= needed), most)


def most_dynamic_shared(device: Device, kernel: Kernel) -> int:
    return kernel.dynamic_shared_opt_in or device.limits.shared_per_block - kernel.static_shared


def blocks_per_sm(device: Device, kernel: Kernel, threads: int, dynamic_shared: int) -> int:
    if threads > device.limits.threads_per_block or dynamic_shared > most_dynamic_shared(device, kernel):
        return 0
    return _resident_per_sm(device, kernel, threads, dynamic_shared)


def _resident_per_sm(device: Device, kernel: Kernel, threads: int, dynamic_shared: int) -> int:
    return occupancy(
        device, threads, kernel.registers_for(threads), kernel.static_shared + dynamic_shared
    ).blocks_per_sm


def fullest_block(device: Device, kernel: Kernel, dynamic_shared: int, at_most: int = 0) -> int:
    """The largest block size among those that keep the most threads resident."""
    most = min(limit for limit in (at_most, most_threads(device, kernel)) if limit > 0)
    sizes = (*range(WARP_SIZE, most, WARP_SIZE), most)
    return max(sizes, key=lambda size: (size * blocks_per_sm(device, kernel, size, dynamic_shared), size))


def check_launch(device: Device, launch: Launch, place: Place | None) -> None:
    """Raises what the device would refuse, naming the limit. The codes are those of CUDA 13."""

    def refuse(cause: str, advice: str, name: str = "cudaErrorInvalidValue") -> CudaError:
        message = f"{kernel.name} cannot be launched: {cause}."
        return CudaError(name, Problem(Kind.INVALID_LAUNCH, message, advice, (place,) if place else ()))

    kernel, config = launch.kernel, launch.config
    limits, threads = device.limits, prod(config.block)
    if min(*config.grid, *config.block) < 1:
        cause = f"its grid is {config.grid} and its block {config.block}, and every size must be at least 1"
        raise refuse(cause, "Round the number of blocks up: (n + threads - 1) divided by threads.")
    if threads > limits.threads_per_block:
        cause = f"a block of {config.block} has {threads} threads, and the limit is {limits.threads_per_block}"
        raise refuse(cause, "Use smaller blocks and more of them. The grid comes first, then the block.")
    for what, sizes, largest in (("block", config.block, limits.block), ("grid", config.grid, limits.grid)):
        for axis, size, most in zip("xyz", sizes, largest, strict=True):
            if size > most:
                cause = f"its {what} is {size} long in {axis}, and the limit is {most}"
                other_way = "Put the long axis in x" if size <= largest[0] else "Spread it over x and y"
                raise refuse(cause, f"{other_way}, or let each thread loop over more data.")

    if kernel.static_shared > limits.shared_per_block:
        cause = f"it declares {kernel.static_shared} bytes of shared memory, and the limit is {limits.shared_per_block}"
        raise refuse(cause, "Use a smaller tile. NVIDIA's compiler would refuse this kernel.")
    shared = kernel.static_shared + config.dynamic_shared
    allowed = max(limits.shared_per_block, kernel.static_shared + kernel.dynamic_shared_opt_in)
    if not 0 <= config.dynamic_shared <= shared <= allowed:
        cause = f"it needs {shared} bytes of shared memory a block, and the limit is {allowed}"
        raise refuse(cause, "Use a smaller tile.")
    if kernel.local_bytes > LOCAL_BYTES:
        cause = f"each thread's local arrays take {kernel.local_bytes:,} bytes, and the limit is {LOCAL_BYTES:,}"
        raise refuse(cause, "Allocate one array on the device, and give each thread its own part.")
    if kernel.max_threads and threads > kernel.max_threads:
        cause = f"its launch bounds allow {kernel.max_threads} threads a block, not {threads}"
        raise refuse(cause, "Use smaller blocks, or raise the bounds.")

    if kernel.surely_needed_registers > (allowed := kernel.registers_allowed(threads)):
        cause = f"each thread needs about {kernel.registers} registers, and a block of {threads} leaves it {allowed}"
        advice = "Use smaller blocks, or give the compiler the block's size in the kernel's launch bounds."
        raise refuse(cause, advice, "cudaErrorLaunchOutOfResources")
    if not (kernel.syncs_grid or launch.cooperative):
        return
    if prod(config.grid) > (resident := _resident_per_sm(device, kernel, threads, config.dynamic_shared) * device.sms):
        what = "a grid-wide barrier" if kernel.syncs_grid else "a cooperative launch"
        cause = f"{what} needs all {prod(config.grid)} blocks on the GPU at once, and {resident} fit"
        raise refuse(cause, "Launch fewer blocks, and loop over the data.", "cudaErrorCooperativeLaunchTooLarge")
