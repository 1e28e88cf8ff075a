"""cuBLAS's levels 2 and 3, apart from general products."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gputui.device.routines import Arithmetic, product_ns, solve_ns, streaming_ns
from gputui.languages.cuda_c.host_api.binding import Address
from gputui.languages.cuda_c.host_api.libraries.blas import (
    LEFT,
    LOWER,
    PLAIN,
    Call,
    blend,
    conjugated,
    routine,
)
from gputui.runtime.work import View

Shape = Callable[[View], View]
"""Makes the whole of a matrix of which only a part is stored."""


def _arithmetic(call: Call) -> Arithmetic:
    return Arithmetic.FLOAT64 if call.real == np.float64 else Arithmetic.FLOAT32


def _half(size: int, fill: int) -> Any:
    return np.tri(size, dtype=bool) if fill == LOWER else np.tri(size, dtype=bool).T


def _symmetric(fill: int) -> Shape:
    return lambda a: np.where(_half(len(a), fill), a, a.T)


def _triangular(fill: int, op: int, has_unit_diagonal: int) -> Shape:
    def whole(a: View) -> View:
        matrix = np.where(_half(len(a), fill), a, 0)
        if has_unit_diagonal:
            np.fill_diagonal(matrix, 1)
        return conjugated(matrix.T, op) if op else matrix

    return whole


def _solved(matrix: View, sides: View) -> Any:
    try:
        return np.linalg.solve(matrix, sides)
    except np.linalg.LinAlgError:  # cuBLAS divides by the zero.
        return np.full_like(sides, np.inf)


def _multiply(
    call: Call, ns: float, alpha: int, a: View, b: View, beta: int, c: View, product: Callable[..., View]
) -> None:
    reads = call.scalar("alpha", alpha), a, b, call.scalar("beta", beta)
    call.run(ns, lambda alpha, a, b, beta, c: blend(c, alpha, product(a, b), beta), reads, c)


@routine("gemv")
def _times_vector(
    call: Call,
    op: int,
    m: int,
    n: int,
    alpha: Address,
    a: Address,
    lda: int,
    x: Address,
    x_step: int,
    beta: Address,
    y: Address,
    y_step: int,
) -> None:
    rows, columns = (n, m) if op else (m, n)
    matrix = call.matrix("A", a, rows, columns, lda, op)
    xs, ys = call.vector("x", x, columns, x_step), call.vector("y", y, rows, y_step)
    ns = streaming_ns(call.device, matrix.nbytes) + call.device.launch_floor
    _multiply(call, ns, alpha, matrix, xs, beta, ys, lambda a, x: conjugated(a, op) @ x)


@routine("symv")
def _symmetric_times_vector(
    call: Call,
    fill: int,
    n: int,
    alpha: Address,
    a: Address,
    lda: int,
    x: Address,
    x_step: int,
    beta: Address,
    y: Address,
    y_step: int,
) -> None:
    matrix, xs, ys = call.matrix("A", a, n, n, lda), call.vector("x", x, n, x_step), call.vector("y", y, n, y_step)
    ns = streaming_ns(call.device, matrix.nbytes, kernels=3)
    _multiply(call, ns, alpha, matrix, xs, beta, ys, lambda a, x: _symmetric(fill)(a) @ x)


@routine("ger", "s d")
@routine("geru", "c z")
def _outer_product(
    call: Call, m: int, n: int, alpha: Address, x: Address, x_step: int, y: Address, y_step: int, a: Address, lda: int
) -> None:
    matrix = call.matrix("A", a, m, n, lda)
    reads = call.scalar("alpha", alpha), call.vector("x", x, m, x_step), call.vector("y", y, n, y_step)
    ns = streaming_ns(call.device, 2 * matrix.nbytes)
    call.run(ns, lambda alpha, x, y, a: np.add(a, np.outer(alpha * x, y), out=a), reads, matrix)


@routine("syr")
def _symmetric_outer_product(
    call: Call, fill: int, n: int, alpha: Address, x: Address, step: int, a: Address, lda: int
) -> None:
    matrix, reads = call.matrix("A", a, n, n, lda), (call.scalar("alpha", alpha), call.vector("x", x, n, step))
    ns = streaming_ns(call.device, matrix.nbytes)
    call.run(ns, lambda alpha, x, a: np.add(a, np.outer(alpha * x, x), out=a, where=_half(n, fill)), reads, matrix)


@routine("trmv")
def _triangular_times_vector(
    call: Call, fill: int, op: int, unit: int, n: int, a: Address, lda: int, x: Address, step: int
) -> None:
    matrix, whole = call.matrix("A", a, n, n, lda), _triangular(fill, op, unit)
    ns = streaming_ns(call.device, matrix.nbytes, kernels=3)
    call.run(ns, lambda a, x: np.copyto(x, whole(a) @ x), [matrix], call.vector("x", x, n, step))


@routine("trsv")
def _solve_for_vector(
    call: Call, fill: int, op: int, unit: int, n: int, a: Address, lda: int, x: Address, step: int
) -> None:
    matrix, whole = call.matrix("A", a, n, n, lda), _triangular(fill, op, unit)
    ns = solve_ns(call.device, n, 1, _arithmetic(call), matrix.nbytes)
    call.run(ns, lambda a, x: np.copyto(x, _solved(whole(a), x)), [matrix], call.vector("x", x, n, step))


@routine("symm")
def _symmetric_product(
    call: Call,
    side: int,
    fill: int,
    m: int,
    n: int,
    alpha: Address,
    a: Address,
    lda: int,
    b: Address,
    ldb: int,
    beta: Address,
    c: Address,
    ldc: int,
) -> None:
    order, whole = m if side == LEFT else n, _symmetric(fill)
    first, second, result = (
        call.matrix("A", a, order, order, lda),
        call.matrix("B", b, m, n, ldb),
        call.matrix("C", c, m, n, ldc),
    )
    ns = product_ns(call.device, (m, n, order), 1, _arithmetic(call), first.nbytes + 2 * result.nbytes)
    _multiply(call, ns, alpha, first, second, beta, result, lambda a, b: whole(a) @ b if side == LEFT else b @ whole(a))


@routine("syrk")
def _times_own_transpose(
    call: Call,
    fill: int,
    op: int,
    n: int,
    k: int,
    alpha: Address,
    a: Address,
    lda: int,
    beta: Address,
    c: Address,
    ldc: int,
) -> None:
    def update(alpha: View, a: View, beta: View, c: View) -> None:
        blend(whole := c.copy(), alpha, a @ a.T, beta)
        np.copyto(c, whole, where=_half(n, fill))

    factor, result = call.matrix("A", a, n, k, lda, op), call.matrix("C", c, n, n, ldc)
    ns = product_ns(call.device, (n, n // 2 + 1, k), 1, _arithmetic(call), factor.nbytes + result.nbytes)
    call.run(ns, update, (call.scalar("alpha", alpha), factor, call.scalar("beta", beta)), result)


@routine("trmm")
def _triangular_product(
    call: Call,
    side: int,
    fill: int,
    op: int,
    unit: int,
    m: int,
    n: int,
    alpha: Address,
    a: Address,
    lda: int,
    b: Address,
    ldb: int,
    c: Address,
    ldc: int,
) -> None:
    order, whole = m if side == LEFT else n, _triangular(fill, op, unit)
    reads = call.scalar("alpha", alpha), call.matrix("A", a, order, order, lda), call.matrix("B", b, m, n, ldb)
    ns = product_ns(call.device, (m, n, order // 2 + 1), 1, _arithmetic(call), reads[1].nbytes + 2 * reads[2].nbytes)
    result = call.matrix("C", c, m, n, ldc)
    call.run(
        ns, lambda alpha, a, b, c: np.copyto(c, alpha * (whole(a) @ b if side == LEFT else b @ whole(a))), reads, result
    )


@routine("trsm")
def _solve(
    call: Call,
    side: int,
    fill: int,
    op: int,
    unit: int,
    m: int,
    n: int,
    alpha: Address,
    a: Address,
    lda: int,
    b: Address,
    ldb: int,
) -> None:
    def solve(alpha: View, a: View, b: View) -> None:
        np.copyto(b, _solved(whole(a), alpha * b) if side == LEFT else _solved(whole(a).T, alpha * b.T).T)

    (order, sides), whole = (m, n) if side == LEFT else (n, m), _triangular(fill, op, unit)
    matrix, result = call.matrix("A", a, order, order, lda), call.matrix("B", b, m, n, ldb)
    ns = solve_ns(call.device, order, sides, _arithmetic(call), matrix.nbytes + 2 * result.nbytes)
    call.run(ns, solve, (call.scalar("alpha", alpha), matrix), result)


@routine("geam")
def _add(
    call: Call,
    a_op: int,
    b_op: int,
    m: int,
    n: int,
    alpha: Address,
    a: Address,
    lda: int,
    beta: Address,
    b: Address,
    ldb: int,
    c: Address,
    ldc: int,
) -> None:
    """A matrix whose factor is 0 is not read, so this is also how to transpose."""
    factors, result = (call.scalar("alpha", alpha), call.scalar("beta", beta)), call.matrix("C", c, m, n, ldc)
    terms = [
        (factor, call.matrix(role, address, m, n, leading, op), op)
        for factor, (role, address, leading, op) in zip(
            factors, (("A", a, lda, a_op), ("B", b, ldb, b_op)), strict=True
        )
        if factor
    ]

    def add(*views: View) -> None:
        parts = (factor * conjugated(view, op) for (factor, _, op), view in zip(terms, views, strict=False))
        np.copyto(views[-1], sum(parts))

    call.run(streaming_ns(call.device, (1 + len(terms)) * result.nbytes), add, [term[1] for term in terms], result)


@routine("dgmm")
def _times_diagonal(
    call: Call, side: int, m: int, n: int, a: Address, lda: int, x: Address, step: int, c: Address, ldc: int
) -> None:
    reads = call.matrix("A", a, m, n, lda, PLAIN), call.vector("x", x, m if side == LEFT else n, step)
    ns, result = streaming_ns(call.device, 2 * reads[0].nbytes), call.matrix("C", c, m, n, ldc)
    call.run(ns, lambda a, x, c: np.multiply(a, x[:, None] if side == LEFT else x, out=c), reads, result)
