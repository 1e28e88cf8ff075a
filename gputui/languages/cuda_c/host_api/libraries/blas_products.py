"""cuBLAS's general products: single, batched and of mixed types."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from gputui.device import features
from gputui.device.routines import Arithmetic, product_ns
from gputui.languages.cuda_c.host_api.binding import Address, Long
from gputui.languages.cuda_c.host_api.errors import LibraryError
from gputui.languages.cuda_c.host_api.libraries.blas import (
    PLAIN,
    Call,
    Status,
    blend,
    conjugated,
    invalid,
    routine,
    steps_of,
)
from gputui.runtime.work import View

BFLOAT16 = np.dtype(np.uint16)
"""NumPy lacks it, so its bits stand for it."""
DATA_TYPES: dict[int, Any] = {0: "f4", 1: "f8", 2: "f2", 3: "i1", 4: "c8", 5: "c16", 10: "i4", 14: BFLOAT16}
"""By `cudaDataType`."""
SUM_TYPES: dict[int, Any] = DATA_TYPES | {64: "f2", 65: "f2", 70: "f8", 71: "f8", 72: "i4", 73: "i4"}
"""By `cublasComputeType_t`, or by the data type that older programs give. The rest are float32."""
SHORTCUTS = {74: (Arithmetic.FLOAT16, 10), 75: (Arithmetic.FLOAT16, 7), 77: (Arithmetic.TF32, 10)}
"""The ways of computing that cut float32 factors to so many bits of fraction."""
LOAD_NS = 77e6
BY_MATH_MODE = {1: 74, 3: 77}
ARITHMETIC = {
    "f8": Arithmetic.FLOAT64,
    "c16": Arithmetic.FLOAT64,
    "f2": Arithmetic.FLOAT16,
    "u2": Arithmetic.FLOAT16,
    "i1": Arithmetic.INT8,
}


class Operand(NamedTuple):
    address: int
    leading: int
    op: int = PLAIN
    stride: int | None = 0
    """Between a batch's matrices. None if `address` is that of a list of pointers."""
    type: int | None = None


def _views(call: Call, role: str, operand: Operand, rows: int, columns: int, batch: int) -> list[View]:
    """Each has the batch as its first axis."""
    steps = steps_of(role, rows, columns, operand.leading, operand.op)
    if operand.type is not None and operand.type not in DATA_TYPES:
        raise LibraryError(Status.CUBLAS_STATUS_NOT_SUPPORTED, f"gputui has no products of the type of {role}")
    dtype = None if operand.type is None else DATA_TYPES[operand.type]
    if operand.stride is not None:
        return [call.array(role, operand.address, (batch, rows, columns), (operand.stride, *steps), dtype)]
    pointers = call.array(f"list of pointers to {role}", operand.address, (batch,), (1,), np.uint64).tolist()
    return [call.array(role, each, (1, rows, columns), (0, *steps), dtype) for each in pointers]


def _cut(values: View, bits: int) -> View:
    """Rounds float32 to so many bits of fraction."""
    whole, spare = np.ascontiguousarray(values, np.float32).view(np.uint32), 23 - bits
    return np.asarray((whole + (whole >> spare & 1) + ((1 << spare - 1) - 1)) >> spare << spare).view(np.float32)


def _widened(values: View) -> View:
    if values.dtype == BFLOAT16:
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype({"f2": np.float32, "i1": np.float64}.get(values.dtype.str[1:], values.dtype), copy=False)


def _computation(ops: tuple[int, int], bits: int | None) -> Callable[..., None]:
    def compute(alpha: View, beta: View, *views: View) -> None:
        count = len(views) // 3
        for *factors, c in zip(views[:count], views[count : 2 * count], views[2 * count :], strict=True):
            a, b = (
                _cut(each, bits) if bits else conjugated(_widened(each), op)
                for each, op in zip(factors, ops, strict=True)
            )
            sums = _widened(c) if c.dtype == BFLOAT16 else c
            blend(sums, _widened(alpha), (b.mT @ a.mT).mT, _widened(beta))  # This order gives the layout of C.
            if c.dtype == BFLOAT16:
                c[...] = _cut(sums, 7).view(np.uint32) >> 16

    return compute


def _multiply(
    call: Call,
    shape: Sequence[int],
    alpha: int,
    a: Operand,
    b: Operand,
    beta: int,
    c: Operand,
    batch: int = 1,
    how: int | None = None,
) -> None:
    if batch < 0:
        raise invalid(f"the batch has {batch:,} products")
    m, n, k = shape
    for role, operand, rows, columns in (("A", a, m, k), ("B", b, k, n), ("C", c, m, n)):
        steps_of(role, rows, columns, operand.leading, operand.op)
    if not (m and n and batch):
        return
    call.session.runtime.load_library("cuBLAS's products", LOAD_NS)
    factors, sums = (
        _views(call, "A", a, m, k, batch) + _views(call, "B", b, k, n, batch),
        _views(call, "C", c, m, n, batch),
    )
    dtype = factors[0].dtype
    scalar = dtype if how is None or dtype.kind == "c" else np.dtype(SUM_TYPES.get(how, "f4"))
    if (
        factors[-1].dtype != dtype
        or scalar.itemsize < sums[0].dtype.itemsize
        or (scalar.kind == "i") > (dtype.kind == "i")
    ):
        advice = "A and B share a type. The type of computing, which alpha and beta have too, is C's or wider."
        raise LibraryError(Status.CUBLAS_STATUS_NOT_SUPPORTED, "these types do not go together", advice)
    arithmetic, bits = ARITHMETIC.get(dtype.str[1:], Arithmetic.FLOAT32), None
    shortcut = SHORTCUTS.get(how or 0) or SHORTCUTS.get(BY_MATH_MODE.get(call.handle.math_mode % 16, 0))
    if shortcut and dtype == np.float32 and call.device.has(features.AMPERE_MATRICES):
        arithmetic, bits = shortcut
    size = sum(view.nbytes for view in factors + sums)
    ns = product_ns(call.device, (m, n, k * (4 if dtype.kind == "c" else 1)), batch, arithmetic, size)
    reads = call.scalar("alpha", alpha, scalar), call.scalar("beta", beta, scalar), *factors
    call.run(ns, _computation((a.op, b.op), bits), reads, *sums)


@routine("gemm", "s d c z h")
def _single(
    call: Call, a_op: int, b_op: int, m: int, n: int, k: int, alpha: Address,
    a: Address, lda: int, b: Address, ldb: int, beta: Address, c: Address, ldc: int,
) -> None:  # fmt: skip
    excesses = {3: m, 4: n, 5: k, 8: lda - (k if a_op else m), 10: ldb - (n if b_op else k), 13: ldc - m}
    if wrong := next((number for number, excess in excesses.items() if excess < 0), 0):  # cuBLAS prints this itself.
        name = call.name.removeprefix("cublas").upper()
        call.session.native.print(f" ** On entry to {name:6} parameter number {wrong} had an illegal value\n".encode())
    _multiply(call, (m, n, k), alpha, Operand(a, lda, a_op), Operand(b, ldb, b_op), beta, Operand(c, ldc))


@routine("gemmBatched", "s d c z h")
def _listed(
    call: Call, a_op: int, b_op: int, m: int, n: int, k: int, alpha: Address,
    a: Address, lda: int, b: Address, ldb: int, beta: Address, c: Address, ldc: int, batch: int,
) -> None:  # fmt: skip
    factors = Operand(a, lda, a_op, None), Operand(b, ldb, b_op, None)
    _multiply(call, (m, n, k), alpha, *factors, beta, Operand(c, ldc, PLAIN, None), batch)


@routine("gemmStridedBatched", "s d c z h")
def _strided(
    call: Call, a_op: int, b_op: int, m: int, n: int, k: int, alpha: Address,
    a: Address, lda: int, a_stride: Long, b: Address, ldb: int, b_stride: Long,
    beta: Address, c: Address, ldc: int, c_stride: Long, batch: int,
) -> None:  # fmt: skip
    factors = Operand(a, lda, a_op, a_stride), Operand(b, ldb, b_op, b_stride)
    _multiply(call, (m, n, k), alpha, *factors, beta, Operand(c, ldc, PLAIN, c_stride), batch)


@routine("gemmEx", "s")
@routine("GemmEx", "")
def _mixed(
    call: Call, a_op: int, b_op: int, m: int, n: int, k: int, alpha: Address,
    a: Address, a_type: int, lda: int, b: Address, b_type: int, ldb: int,
    beta: Address, c: Address, c_type: int, ldc: int, how: int,
) -> None:  # fmt: skip
    factors = Operand(a, lda, a_op, 0, a_type), Operand(b, ldb, b_op, 0, b_type)
    _multiply(call, (m, n, k), alpha, *factors, beta, Operand(c, ldc, PLAIN, 0, c_type), 1, how)


@routine("GemmBatchedEx", "")
def _mixed_and_listed(
    call: Call, a_op: int, b_op: int, m: int, n: int, k: int, alpha: Address,
    a: Address, a_type: int, lda: int, b: Address, b_type: int, ldb: int,
    beta: Address, c: Address, c_type: int, ldc: int, batch: int, how: int,
) -> None:  # fmt: skip
    factors = Operand(a, lda, a_op, None, a_type), Operand(b, ldb, b_op, None, b_type)
    _multiply(call, (m, n, k), alpha, *factors, beta, Operand(c, ldc, PLAIN, None, c_type), batch, how)


@routine("GemmStridedBatchedEx", "")
def _mixed_and_strided(
    call: Call, a_op: int, b_op: int, m: int, n: int, k: int, alpha: Address,
    a: Address, a_type: int, lda: int, a_stride: Long, b: Address, b_type: int, ldb: int, b_stride: Long,
    beta: Address, c: Address, c_type: int, ldc: int, c_stride: Long, batch: int, how: int,
) -> None:  # fmt: skip
    factors = Operand(a, lda, a_op, a_stride, a_type), Operand(b, ldb, b_op, b_stride, b_type)
    _multiply(call, (m, n, k), alpha, *factors, beta, Operand(c, ldc, PLAIN, c_stride, c_type), batch, how)
