"""How a kernel's limits add up to its time, and what each of them means."""

from collections.abc import Mapping

from gputui.profile.analysis import Bottleneck

PIPES = (Bottleneck.ISSUE, Bottleneck.FP32, Bottleneck.FP64, Bottleneck.INTEGER, Bottleneck.SPECIAL, Bottleneck.TENSOR)
SERIAL = (Bottleneck.MIGRATION, Bottleneck.PRINTF)
"""These stall the kernel, and so add to its time."""
OVERLAP = 4
"""Parts of a GPU work side by side, but not perfectly: two equal limits take 2 ** (1 / OVERLAP) times one."""

LABELS = {
    Bottleneck.ISSUE: "instruction issue",
    Bottleneck.FP32: "float32 pipe",
    Bottleneck.FP64: "float64 pipe",
    Bottleneck.INTEGER: "integer pipe",
    Bottleneck.SPECIAL: "special function pipe",
    Bottleneck.TENSOR: "tensor pipe",
    Bottleneck.LOAD_STORE: "load and store pipe",
    Bottleneck.L1: "L1 and shared memory",
    Bottleneck.CONSTANT: "constant cache",
    Bottleneck.L2: "L2 cache",
    Bottleneck.DRAM: "DRAM",
    Bottleneck.BUS: "PCIe",
    Bottleneck.ATOMICS: "atomics",
    Bottleneck.LATENCY: "latency",
    Bottleneck.SCHEDULING: "block scheduling",
    Bottleneck.MIGRATION: "page migration",
    Bottleneck.PRINTF: "printf",
}
EXPLANATIONS = {
    Bottleneck.ISSUE: "The SMs start instructions as fast as they can, so only fewer instructions will help.",
    Bottleneck.FP32: "The units for float32 arithmetic are busy.",
    Bottleneck.FP64: "The units for float64 arithmetic are busy, and a GPU has fewer of them than for float32.",
    Bottleneck.INTEGER: "The units for integer arithmetic, comparisons and indexing are busy.",
    Bottleneck.SPECIAL: "The few units for roots, sines, divisions and conversions between types are busy.",
    Bottleneck.TENSOR: "The tensor cores, which multiply small matrices in one instruction, are busy.",
    Bottleneck.LOAD_STORE: "Loads, stores and shuffles start as fast as they can, so only fewer will help.",
    Bottleneck.L1: "Each SM's own memory serves one 128-byte line, or one word from each bank, at a time, and is busy.",
    Bottleneck.CONSTANT: "The constant cache serves one address at a time, and is busy.",
    Bottleneck.L2: "The cache that all SMs share moves data as fast as it can.",
    Bottleneck.DRAM: "The GPU's main memory moves data as fast as it can, so only moving fewer bytes will help.",
    Bottleneck.BUS: "The kernel reaches into the host's memory, over a bus far slower than the GPU's own memory.",
    Bottleneck.ATOMICS: "Atomic operations on the same address queue, and run one after another.",
    Bottleneck.LATENCY: "Warps wait for earlier results, and too few others are ready to run in the meantime.",
    Bottleneck.SCHEDULING: "Blocks end faster than the GPU can hand out new ones.",
    Bottleneck.MIGRATION: "The kernel stalls while managed memory comes over from the host, a page at a time.",
    Bottleneck.PRINTF: "Printing from a kernel is slow: every line goes through one buffer to the host.",
}


def parts_of_time(times: Mapping[Bottleneck, float]) -> dict[Bottleneck, float]:
    """How much of the time above the floor is owed to each limit. The pipes feed on one stream, so only one counts."""
    busiest_pipe = max(PIPES, key=lambda pipe: times.get(pipe, 0))
    counted = {part: ns for part, ns in times.items() if part not in (*PIPES, *SERIAL) or part == busiest_pipe}
    whole = sum(float(ns) ** OVERLAP for ns in counted.values()) or 1
    overlapped = {part: float(ns) ** OVERLAP / whole * whole ** (1 / OVERLAP) for part, ns in counted.items()}
    return overlapped | {part: times[part] for part in SERIAL if part in times}
