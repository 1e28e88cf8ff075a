"""Failures that a real CUDA call would report too."""

from math import prod

from gputui.device.occupancy import occupancy
from gputui.device.spec import Device
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.kinds import Kind
from gputui.problem import Place, Problem, Refusal

LOCAL_BYTES = 512 << 10
DEFAULT_STACK_BYTES = 1024
SMALLEST_FRAME_BYTES = 16
"""On an H200, the simplest recursion fits 60 calls in the default stack but not 100, and 4,000 in 64 KiB."""


class CudaError(Refusal):
    """`name` is the runtime API's, such as `cudaErrorInvalidValue`. Each front end reports it in its own way."""

    def __init__(self, name: str, problem: Problem, trap_code: int | None = None) -> None:
        super().__init__(problem)
        self.name = name
        self.trap_code = trap_code


def check_launch(device: Device, kernel: Kernel, shape: LaunchConfig, place: Place | None) -> None:
    """Raises what the device would refuse, naming the limit. The codes are those of CUDA 13."""

    def refuse(cause: str, advice: str, name: str = "cudaErrorInvalidValue") -> CudaError:
        message = f"{kernel.name} cannot be launched: {cause}."
        return CudaError(name, Problem(Kind.INVALID_LAUNCH, message, advice, (place,) if place else ()))

    limits, threads = device.limits, prod(shape.block)
    if min(*shape.grid, *shape.block) < 1:
        cause = f"its grid is {shape.grid} and its block {shape.block}, and every size must be at least 1"
        raise refuse(cause, "Round the number of blocks up: (n + threads - 1) divided by threads.")
    if threads > limits.threads_per_block:
        cause = f"a block of {shape.block} has {threads} threads, and the limit is {limits.threads_per_block}"
        raise refuse(cause, "Use smaller blocks and more of them. The grid comes first, then the block.")
    for what, sizes, largest in (("block", shape.block, limits.block), ("grid", shape.grid, limits.grid)):
        for axis, size, most in zip("xyz", sizes, largest, strict=True):
            if size > most:
                cause = f"its {what} is {size} long in {axis}, and the limit is {most}"
                other_way = "Put the long axis in x" if size <= largest[0] else "Spread it over x and y"
                raise refuse(cause, f"{other_way}, or let each thread loop over more data.")

    if kernel.static_shared > limits.shared_per_block:
        cause = f"it declares {kernel.static_shared} bytes of shared memory, and the limit is {limits.shared_per_block}"
        raise refuse(cause, "Use a smaller tile. NVIDIA's compiler would refuse this kernel.")
    shared = kernel.static_shared + shape.dynamic_shared
    allowed = max(limits.shared_per_block, kernel.static_shared + kernel.dynamic_shared_opt_in)
    if not 0 <= shape.dynamic_shared <= shared <= allowed:
        cause = f"it needs {shared} bytes of shared memory a block, and the limit is {allowed}"
        raise refuse(cause, "Use a smaller tile.")
    if kernel.local_bytes > LOCAL_BYTES:
        cause = f"each thread's local arrays take {kernel.local_bytes:,} bytes, and the limit is {LOCAL_BYTES:,}"
        raise refuse(cause, "Allocate one array on the device, and give each thread its own part.")
    if kernel.max_threads and threads > kernel.max_threads:
        cause = f"its launch bounds allow {kernel.max_threads} threads a block, not {threads}"
        raise refuse(cause, "Use smaller blocks, or raise the bounds.")

    resident = occupancy(device, threads, kernel.registers_for(threads), shared).blocks_per_sm * device.sms
    if kernel.syncs_grid and prod(shape.grid) > resident:
        cause = f"a grid-wide barrier needs all {prod(shape.grid)} blocks on the GPU at once, and {resident} fit"
        raise refuse(cause, "Launch fewer blocks, and loop over the data.", "cudaErrorCooperativeLaunchTooLarge")


def stack_warning(kernel: Kernel, depth: int, stack_bytes: int, place: Place | None) -> Problem | None:
    """Only a warning, since NVIDIA's compiler may turn into a loop what LLVM leaves as calls."""
    if depth <= (most := stack_bytes // SMALLEST_FRAME_BYTES):
        return None
    message = (
        f"{kernel.name} nests more than {most:,} calls, which is the most that a thread's stack of {stack_bytes:,} "
        "bytes holds. On a GPU it will probably fail with an illegal address."
    )
    advice = "Use a loop. CUDA C can also ask for more: cudaDeviceSetLimit(cudaLimitStackSize, bytes)."
    return Problem(Kind.DEEP_RECURSION, message, advice, (place,) if place else (), "warning")
