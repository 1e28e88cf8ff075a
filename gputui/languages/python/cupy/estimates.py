"""The kernels that CuPy would launch for an operation, and about how long each takes."""

from collections.abc import Callable, Sequence
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np

from gputui.device import routines
from gputui.device.routines import Arithmetic, streaming_ns
from gputui.device.spec import Device
from gputui.profile.constants import SECTOR_BYTES, WARP_SIZE
from gputui.runtime.work import View

ELEMENTWISE_BLOCK, REDUCTION_BLOCK = 128, 512
ONE_TILE = 4096
"""CUB reduces this many elements with one kernel."""
SEGMENT_BYTES_PER_CYCLE = 38
"""CUB gives each row of a reduction to one block, which reads at this rate."""
SORT_PASS_NS, SORT_SHARE, MERGE_PASSES = 5000, 0.4, 7
INTEGER_PRODUCT = 7
"""cuBLAS has no products of integers, and CuPy's own kernel takes this many times as long."""
ARITHMETIC = {np.float16: Arithmetic.FLOAT16, np.float64: Arithmetic.FLOAT64, np.complex128: Arithmetic.FLOAT64}


class Operation(NamedTuple):
    device: Device
    name: str
    inputs: Sequence[View]
    outputs: Sequence[View]
    axis: Any = None


class Kernel(NamedTuple):
    name: str
    ns: float
    is_compiled: bool = False
    """CuPy compiles it at its first use."""


Estimate = Callable[[Operation], list[Kernel]]


def elementwise_ns(device: Device, count: int, views: Sequence[View], gathered: int = 0) -> float:
    """CuPy starts a thread for each element, so starting blocks often takes longer than moving the data."""
    strided = sum(view.size * _bytes_per_element(view) for view in views if not view.flags.c_contiguous)
    size = sum(min(view.size, count) * view.itemsize for view in views if view.flags.c_contiguous or all(view.strides))
    from_l2 = (strided + gathered * SECTOR_BYTES) / ((device.memory.l2_read_rate or 1e9) * routines.CACHED_SHARE)
    starting = ceil(count / ELEMENTWISE_BLOCK) * device.block_interval
    return max(device.launch_floor + max(starting, from_l2), streaming_ns(device, size))


def _bytes_per_element(view: View) -> int:
    return min(abs(view.strides[-1]), SECTOR_BYTES) if view.ndim else 0


def _over(op: Operation, name: str, *views: View, gathered: int = 0) -> Kernel:
    count = max(view.size for view in views)
    return Kernel(name, elementwise_ns(op.device, count, views, gathered), is_compiled=True)


def _copy(op: Operation, source: View, target: View) -> Kernel:
    return _over(op, f"cupy_copy__{source.dtype}_{target.dtype}", source, target)


def elementwise(op: Operation) -> list[Kernel]:
    count = max(view.size for view in op.outputs)
    return [Kernel(f"cupy_{op.name}", elementwise_ns(op.device, count, [*op.inputs, *op.outputs]), is_compiled=True)]


def copies(op: Operation) -> list[Kernel]:
    """One for each input, as in a concatenation."""
    if len(op.inputs) == 1 or len(op.outputs) > 1:
        return [_copy(op, view, view) for view in op.outputs]
    return [_copy(op, view, view) for view in op.inputs]


def gather(op: Operation) -> list[Kernel]:
    """The first input is read at scattered places, unless whole rows of it are."""
    result, (source, *indices) = op.outputs[0], op.inputs
    places = max((each.size for each in indices), default=0) if result.ndim <= 1 else 0
    return [_over(op, f"cupy_{op.name}", result, *indices, gathered=min(places, source.size * WARP_SIZE))]


def scatter(op: Operation) -> list[Kernel]:
    return [
        _over(op, f"cupy_{op.name}", *op.inputs or op.outputs, gathered=2 * max(map(np.size, op.inputs), default=0))
    ]


def masked(op: Operation) -> list[Kernel]:
    """A scan of the mask tells each element where it goes."""
    largest = max(op.inputs, key=np.size)
    counting = Kernel("cupy_bsum_shfl", 2 * streaming_ns(op.device, 5 * largest.size), is_compiled=True)
    return [counting, _over(op, "cupy_scan_naive", largest), _over(op, f"cupy_{op.name}", largest)]


def reduction(op: Operation) -> list[Kernel]:
    values, count, device = op.inputs[0], max(1, op.outputs[0].size), op.device
    if count == 1 and (values.flags.c_contiguous or values.flags.f_contiguous):
        last = Kernel("DeviceReduceSingleTileKernel", streaming_ns(device, 0) * 1.3)
        return [Kernel("DeviceReduceKernel", streaming_ns(device, values.nbytes))] * (values.size > ONE_TILE) + [last]
    if values.flags.c_contiguous and _inner(values, op.axis) == 1:
        alone = values.nbytes / count / SEGMENT_BYTES_PER_CYCLE * 1000 / device.mhz
        ns = max(streaming_ns(device, values.nbytes), device.launch_floor + alone)
        return [Kernel("DeviceFixedSizeSegmentedReduceKernel", ns)]
    return [_own_reduction(op, f"cupy_{op.name}")]


def _inner(values: View, axis: Any) -> int:
    """The number of results that lie side by side in the input."""
    axes = [] if axis is None else np.atleast_1d(axis) % values.ndim
    return prod(values.shape[max(axes, default=values.ndim) + 1 :])


def results_per_block(count: int, results: int, adjacent: int) -> int:
    """How CuPy's own reductions share out a block's threads."""
    most = max(min(adjacent, WARP_SIZE), REDUCTION_BLOCK // max(1, count // max(1, results)))
    return 1 << most.bit_length() - 1


def _own_reduction(op: Operation, name: str) -> Kernel:
    """No result is shared between blocks, so a reduction to one number runs on one SM."""
    values, results, device = op.inputs[0], max(1, op.outputs[0].size), op.device
    threads = REDUCTION_BLOCK // results_per_block(values.size, results, _inner(values, op.axis))
    waiting = values.size / results / threads * device.latency.l2 * 1100 / device.mhz
    return Kernel(name, max(device.launch_floor + waiting, elementwise_ns(device, values.size, [values])), True)


def variance(op: Operation) -> list[Kernel]:
    return [*reduction(op._replace(name="mean")), _own_reduction(op, f"cupy_var_core_{op.outputs[0].dtype}")]


def map_and_reduce(op: Operation) -> list[Kernel]:
    values = max(op.inputs, key=np.size)
    return [_over(op, f"cupy_{op.name}", *op.inputs), *reduction(op._replace(inputs=[values]))]


def scan(op: Operation) -> list[Kernel]:
    (values, *_), (result,) = op.inputs, op.outputs
    if result.ndim <= 1:
        return [_copy(op, values, result), Kernel("DeviceScanKernel", 1.4 * streaming_ns(op.device, 2 * result.nbytes))]
    copy = _copy(op, values, result)
    return [copy, Kernel("cupy_inclusive_batch_scan_kernel", 8 * copy.ns, is_compiled=True)]


def sort(op: Operation) -> list[Kernel]:
    """A radix sort has a pass for each byte of the key. Rows are sorted by merging."""
    keys, result = op.inputs[0], op.outputs[0]
    size = keys.nbytes + result.nbytes * (result.dtype != keys.dtype) / 2
    one = SORT_PASS_NS + 2 * size / (op.device.memory.dram_rate * SORT_SHARE)
    if keys.ndim > 1 and result.shape == keys.shape:
        return [_copy(op, keys, keys), Kernel("DeviceMergeSortMergeKernel", one * MERGE_PASSES * (keys.itemsize + 1))]
    passes = [Kernel("DeviceRadixSortOnesweepKernel", one)] * keys.itemsize
    return [_copy(op, keys, keys), Kernel("DeviceRadixSortHistogramKernel", one * 0.8), *passes]


def search(op: Operation) -> list[Kernel]:
    """Each step of a binary search past the cached ones reads a sector."""
    steps = max(1, op.inputs[0].size.bit_length() - 12)
    return [_over(op, f"cupy_{op.name}_kernel", *op.outputs, gathered=op.outputs[0].size * steps)]


def histogram(op: Operation) -> list[Kernel]:
    bounds = reduction(op._replace(outputs=[np.empty(1)]))
    return [*bounds, *bounds, Kernel("DeviceHistogramSweepKernel", 3 * _copy(op, op.inputs[0], op.inputs[0]).ns)]


def product(op: Operation) -> list[Kernel]:
    (left, *others), result = op.inputs, op.outputs[0]
    if not others or result.size <= 1:
        return map_and_reduce(op._replace(name="multiply"))
    rows, columns = (1, 1, *result.shape)[-2:]
    depth = round((left.size * others[-1].size / result.size) ** 0.5) if left.ndim < 3 else left.shape[-1]
    size, batch = sum(view.nbytes for view in (*op.inputs, result)), result.size // (rows * columns)
    if min(left.ndim, others[-1].ndim) < 2:
        return [Kernel("cublas gemv", streaming_ns(op.device, size))]
    arithmetic = ARITHMETIC.get(result.dtype.type, Arithmetic.FLOAT32)
    ns = routines.product_ns(op.device, (rows, columns, max(1, depth)), batch, arithmetic, size)
    if result.dtype.kind in "biu":
        return [Kernel("_tensordot_core_int_kernel", INTEGER_PRODUCT * ns, is_compiled=True)]
    return [Kernel("cublas gemm", ns * (4 if result.dtype.kind == "c" else 1))]


def factorisation(ns_per_row: float) -> Estimate:
    """cuSOLVER works row by row, so at the sizes of a course its time grows with the rows, and not with their cube."""

    def estimate(op: Operation) -> list[Kernel]:
        matrix = op.inputs[0]
        rows, arithmetic = min(matrix.shape[-2:]), ARITHMETIC.get(matrix.dtype.type, Arithmetic.FLOAT32)
        shape = (max(1, rows), max(1, rows), max(1, *matrix.shape[-2:]))
        products = routines.product_ns(op.device, shape, prod(matrix.shape[:-2]), arithmetic, matrix.nbytes)
        return [Kernel(f"cusolver {op.name}", ns_per_row * rows + products * ns_per_row / 1000)]

    return estimate


def transform(dimensions: int | None) -> Estimate:
    """Over the last axes: that many, or all."""

    def estimate(op: Operation) -> list[Kernel]:
        values, result = op.inputs[0], op.outputs[0]
        whole, spectrum = max(values, result, key=np.size), result if result.dtype.kind == "c" else values
        lengths = whole.shape[-(dimensions or whole.ndim) :]
        ns = routines.transform_ns(op.device, lengths, spectrum.nbytes, spectrum.itemsize == 16)
        is_cast = values.dtype != result.dtype and values.shape == result.shape
        scaling = [_over(op, "cupy_true_divide", result)] * op.name.startswith("i")
        return [*[_copy(op, values, result)] * is_cast, Kernel(f"cufft {op.name}", ns), *scaling]

    return estimate


def convolution(op: Operation) -> list[Kernel]:
    longest = max(op.inputs, key=np.size)
    return [
        Kernel(
            "cufft convolve",
            5 * routines.transform_ns(op.device, (1 << longest.size.bit_length(),), longest.nbytes, False),
        )
    ]
