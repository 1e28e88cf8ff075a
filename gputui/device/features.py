"""What each generation of GPU brought."""

from typing import NamedTuple


class Feature(NamedTuple):
    name: str
    since: tuple[int, int]
    """The first compute capability that has it."""
    instead: str = ""
    """What programs did without it."""
    is_required: bool = False
    """Its times would mean nothing on an older device, so it is refused there. The rest run, with a note."""


ATOMICS = Feature("atomics", (1, 1), "Combine each block's results in a second kernel.")
SHARED_ATOMICS = Feature("atomics in shared memory", (1, 2), "Give each thread its own counters, then add them up.")
WIDE_ATOMICS = Feature("64-bit atomics", (1, 2), "Use 32-bit values.")
VOTES = Feature("warp votes", (1, 2), "Share flags through shared memory.")
FLOAT64 = Feature("float64", (1, 3), "Its compiler turned float64 into float32. Use float32 to see such results.")
FLOAT32_ATOMICS = Feature("atomic addition of float32", (2, 0), "Loop on a compare-and-swap.")
PRINTF = Feature("printf in kernels", (2, 0), "Store the values in an array, and print them on the host.")
SHUFFLES = Feature("warp shuffles", (3, 0), "Exchange values through shared memory.")
MANAGED_MEMORY = Feature("managed memory", (3, 0), "Allocate on the device, and copy.")
FLOAT16 = Feature("float16 arithmetic", (5, 3), "Compute in float32.")
FLOAT64_ATOMICS = Feature("atomic addition of float64", (6, 0), "Loop on a compare-and-swap.")
GRID_BARRIERS = Feature("grid-wide barriers", (6, 0), "End the kernel at the barrier, and launch another.")
PAGE_FAULTS = Feature("managed memory that moves on demand", (6, 0))
MATCHES = Feature("warp matches", (7, 0), "Loop over ballots.")
DEVICE_LAUNCHES = Feature("launches from device code", (3, 5), "Launch the kernel from the host.", True)
TENSOR_CORES = Feature("tensor cores", (7, 0), "Multiply tiles in shared memory.", True)
TURING_MATRICES = Feature("integer tensor cores, mma.m16n8k8 or ldmatrix", (7, 5), "Use WMMA with half.", True)
AMPERE_MATRICES = Feature("tensor cores of this shape or type", (8, 0), "Use WMMA with half.", True)
FLOAT8_MATRICES = Feature("tensor cores for 8-bit floats", (8, 9), "Use half.", True)
ASYNC_COPIES = Feature("cp.async", (8, 0), "Use __pipeline_memcpy_async, which falls back to plain loads.", True)
WARP_REDUCTIONS = Feature("warp reductions", (8, 0), "Loop over shuffles.")

FEATURES = (
    *(ATOMICS, SHARED_ATOMICS, WIDE_ATOMICS, VOTES, FLOAT64, FLOAT32_ATOMICS, PRINTF, SHUFFLES),
    *(MANAGED_MEMORY, FLOAT16, FLOAT64_ATOMICS, GRID_BARRIERS, MATCHES, DEVICE_LAUNCHES, WARP_REDUCTIONS),
    *(TENSOR_CORES, TURING_MATRICES, AMPERE_MATRICES, FLOAT8_MATRICES, ASYNC_COPIES),
)
GENERATIONS = {
    (1, 0): "Tesla",
    (2, 0): "Fermi",
    (3, 0): "Kepler",
    (5, 0): "Maxwell",
    (6, 0): "Pascal",
    (7, 0): "Volta",
    (7, 5): "Turing",
    (8, 0): "Ampere",
    (8, 9): "Ada",
    (9, 0): "Hopper",
    (10, 0): "Blackwell",
}


def generation_of(compute_capability: tuple[int, int]) -> str:
    return GENERATIONS[max(first for first in GENERATIONS if first <= compute_capability)]


def dotted(compute_capability: tuple[int, int]) -> str:
    return "{}.{}".format(*compute_capability)
