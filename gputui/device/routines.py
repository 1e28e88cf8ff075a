"""Estimates for libraries' routines, from a device's peaks and the shares of them that an H200 reached."""

import math
from enum import Enum, auto

from gputui.device import features
from gputui.device.spec import Device


class Arithmetic(Enum):
    FLOAT32 = auto()
    FLOAT64 = auto()
    TF32 = auto()
    FLOAT16 = auto()
    INT8 = auto()


TENSOR_RATES = {
    Arithmetic.FLOAT16: (1.0, features.TENSOR_CORES),
    Arithmetic.TF32: (0.5, features.AMPERE_MATRICES),
    Arithmetic.INT8: (2.0, features.TURING_MATRICES),
}
"""Against that of 16-bit floats, and the first GPUs to have each."""
HOPPER, HOPPER_GAIN = (9, 0), 1.7
"""There libraries use wgmma, which is faster than mma.sync."""
TILES = {(32, 32): 0.2, (64, 64): 0.33, (128, 64): 0.64, (128, 128): 0.76}
"""The share of an SM's peak that a block reaches, by its part of the product."""
PRODUCT_START, STEP_NS, SPLIT_COST = 2000, 11, 1800
CACHED_SHARE = 0.55
SEEDING_NS, XORWOW_CYCLES = 156e3, (33, 130)


def streaming_ns(device: Device, size: float, kernels: int = 1) -> float:
    """Routines that touch each byte once. What fits in the L2 is taken to be there."""
    memory = device.memory
    is_cached = size < memory.l2_size * memory.l2_usable / 2
    rate = max(memory.dram_rate * memory.dram_efficiency, memory.l2_read_rate * CACHED_SHARE * is_cached)
    return kernels * device.launch_floor * 1.15 + size / rate


def reduction_ns(device: Device, size: float) -> float:
    return streaming_ns(device, size, kernels=2) + device.launch_floor


def product_ns(device: Device, shape: tuple[int, int, int], batch: int, arithmetic: Arithmetic, size: float) -> float:
    """The library picks the tile that ends soonest, and may split a long inner dimension between blocks."""
    rows, columns, depth = shape
    per_ns = _multiply_adds(device, arithmetic) * device.mhz / 1000

    def duration(tile: tuple[int, int], splits: int) -> float:
        blocks = math.ceil(rows / tile[0]) * math.ceil(columns / tile[1]) * batch * splits
        busy = math.ceil(blocks / device.sms) * math.prod(tile) * depth / splits / (per_ns * TILES[tile])
        return max(busy, depth / splits * STEP_NS / math.sqrt(per_ns / 250)) + SPLIT_COST * (splits > 1)

    computing = PRODUCT_START + min(duration(tile, splits) for tile in TILES for splits in (1, 4, 16, 64))
    return max(device.launch_floor + computing, streaming_ns(device, size))


def solve_ns(device: Device, order: int, sides: int, arithmetic: Arithmetic, size: float) -> float:
    """Substitution goes row by row, whatever else can be done side by side."""
    return product_ns(device, (order, sides, order // 2 + 1), 1, arithmetic, size) + 45 * order * (1 + (sides > 1))


def transform_ns(device: Device, lengths: tuple[int, ...], size: float, is_double: bool) -> float:
    """`size` is that of all the complex data. Each pass reads and writes it, for as long an axis as an SM holds."""
    passes = [1 + (n > 16384) + (n > 1 << 22) if _is_smooth(n) else 5 for n in lengths if n > 1] or [1]
    operations = 5 * size / (16 if is_double else 8) * math.log2(max(2, math.prod(lengths)))
    peak = device.summary().gflops_double if is_double else device.summary().gflops_single
    return max(sum(passes) * (streaming_ns(device, 2.2 * size) + device.launch_floor), operations / peak * 4)


def random_ns(device: Device, size: float, is_xorwow: bool, is_normal: bool) -> float:
    """XORWOW runs only 4,096 threads, so their latency sets its pace on any GPU."""
    if not is_xorwow:
        return streaming_ns(device, 2.5 * size, kernels=3)
    return max(
        device.launch_floor + size / 4 / 4096 * XORWOW_CYCLES[is_normal] * 1000 / device.mhz, streaming_ns(device, size)
    )


def _is_smooth(length: int) -> bool:
    """Any other length is padded, and done as a convolution."""
    for factor in range(2, 128):
        while length % factor == 0:
            length //= factor
    return length == 1


def _multiply_adds(device: Device, arithmetic: Arithmetic) -> float:
    """For one SM, in a cycle."""
    pipes = device.pipes
    if arithmetic is Arithmetic.FLOAT64:
        return pipes.fp64 * (2.4 if device.has(features.AMPERE_MATRICES) and pipes.fp64 >= 32 else 1)
    rate, feature = TENSOR_RATES.get(arithmetic, (0, features.TENSOR_CORES))
    if rate and device.has(feature):
        return pipes.tensor * rate * (HOPPER_GAIN if device.compute_capability == HOPPER else 1)
    return pipes.fp32
