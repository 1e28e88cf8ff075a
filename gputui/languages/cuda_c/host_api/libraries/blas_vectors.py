"""cuBLAS's level 1."""

from typing import Any

import numpy as np

from gputui.device.routines import reduction_ns, streaming_ns
from gputui.languages.cuda_c.host_api.binding import Address
from gputui.languages.cuda_c.host_api.libraries.blas import Call, routine
from gputui.runtime.work import View


def _magnitudes(x: View) -> Any:
    return np.abs(x.real) + np.abs(x.imag) if x.dtype.kind == "c" else np.abs(x)


@routine("i?amax")
def _largest(call: Call, n: int, x: Address, step: int, result: Address) -> None:
    xs = call.vector("x", x, n * (step > 0), step)
    call.reduce(
        reduction_ns(call.device, xs.nbytes), lambda x: x.size and _magnitudes(x).argmax() + 1, [xs], result, np.int32
    )


@routine("i?amin")
def _smallest(call: Call, n: int, x: Address, step: int, result: Address) -> None:
    xs = call.vector("x", x, n * (step > 0), step)
    call.reduce(
        reduction_ns(call.device, xs.nbytes), lambda x: x.size and _magnitudes(x).argmin() + 1, [xs], result, np.int32
    )


@routine("asum", "s d sc dz")
def _sum(call: Call, n: int, x: Address, step: int, result: Address) -> None:
    xs = call.vector("x", x, n * (step > 0), step)
    call.reduce(reduction_ns(call.device, xs.nbytes), lambda x: _magnitudes(x).sum(), [xs], result, call.real)


@routine("nrm2", "s d sc dz")
def _norm(call: Call, n: int, x: Address, step: int, result: Address) -> None:
    xs = call.vector("x", x, n * (step > 0), step)
    ns = reduction_ns(call.device, 2 * xs.nbytes) + 4 * call.device.launch_floor  # It scales, lest squares overflow.
    call.reduce(ns, lambda x: np.sqrt(np.square(np.abs(x), dtype=np.float64).sum()), [xs], result, call.real)


@routine("dot", "s d")
@routine("dotu", "c z")
def _dot(call: Call, n: int, x: Address, x_step: int, y: Address, y_step: int, result: Address) -> None:
    xs, ys = call.vector("x", x, n, x_step), call.vector("y", y, n, y_step)
    call.reduce(reduction_ns(call.device, 2 * xs.nbytes), lambda x, y: (x * y).sum(), [xs, ys], result, call.dtype)


@routine("dotc", "c z")
def _conjugate_dot(call: Call, n: int, x: Address, x_step: int, y: Address, y_step: int, result: Address) -> None:
    xs, ys = call.vector("x", x, n, x_step), call.vector("y", y, n, y_step)
    call.reduce(
        reduction_ns(call.device, 2 * xs.nbytes), lambda x, y: (x.conj() * y).sum(), [xs, ys], result, call.dtype
    )


@routine("axpy")
def _add(call: Call, n: int, alpha: Address, x: Address, x_step: int, y: Address, y_step: int) -> None:
    reads, ys = (call.scalar("alpha", alpha), call.vector("x", x, n, x_step)), call.vector("y", y, n, y_step)
    call.run(streaming_ns(call.device, 3 * ys.nbytes), lambda alpha, x, y: np.add(y, alpha * x, out=y), reads, ys)


@routine("scal")
def _scale(call: Call, n: int, alpha: Address, x: Address, step: int) -> None:
    _scale_by(call, call.scalar("alpha", alpha), call.vector("x", x, n * (step > 0), step))


@routine("scal", "cs zd")
def _scale_by_real(call: Call, n: int, alpha: Address, x: Address, step: int) -> None:
    _scale_by(call, call.scalar("alpha", alpha, call.real), call.vector("x", x, n * (step > 0), step))


def _scale_by(call: Call, factor: View, xs: View) -> None:
    call.run(streaming_ns(call.device, 2 * xs.nbytes), lambda alpha, x: np.multiply(x, alpha, out=x), [factor], xs)


@routine("copy")
def _copy(call: Call, n: int, x: Address, x_step: int, y: Address, y_step: int) -> None:
    xs, ys = call.vector("x", x, n, x_step), call.vector("y", y, n, y_step)
    call.run(streaming_ns(call.device, 2 * xs.nbytes), lambda x, y: np.copyto(y, x), [xs], ys)


@routine("swap")
def _swap(call: Call, n: int, x: Address, x_step: int, y: Address, y_step: int) -> None:
    def swap(x: View, y: View) -> None:
        x[:], y[:] = y.copy(), x.copy()

    xs, ys = call.vector("x", x, n, x_step), call.vector("y", y, n, y_step)
    call.run(streaming_ns(call.device, 4 * xs.nbytes), swap, [], xs, ys)


@routine("rot", "s d")
def _rotate(
    call: Call, n: int, x: Address, x_step: int, y: Address, y_step: int, cosine: Address, sine: Address
) -> None:
    def rotate(c: View, s: View, x: View, y: View) -> None:
        x[:], y[:] = c * x + s * y, c * y - s * x

    xs, ys = call.vector("x", x, n, x_step), call.vector("y", y, n, y_step)
    call.run(
        streaming_ns(call.device, 4 * xs.nbytes), rotate, [call.scalar("c", cosine), call.scalar("s", sine)], xs, ys
    )
