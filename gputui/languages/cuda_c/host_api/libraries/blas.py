"""cuBLAS's handle, and what its routines share. Matrices are stored column after column."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import c_int, c_uint64
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np

from gputui.languages.cuda_c.host_api.binding import READERS, Address, Body, Out, readers_of
from gputui.languages.cuda_c.host_api.copies import DEFAULT, copy_rows
from gputui.languages.cuda_c.host_api.devices import VERSION
from gputui.languages.cuda_c.host_api.errors import LibraryError
from gputui.languages.cuda_c.host_api.libraries.operands import bind, library_api, on_device
from gputui.languages.cuda_c.host_api.session import Session
from gputui.runtime.timeline import Stream
from gputui.runtime.work import Routine, View


class Status(IntEnum):
    CUBLAS_STATUS_NOT_INITIALIZED = 1
    CUBLAS_STATUS_INVALID_VALUE = 7
    CUBLAS_STATUS_MAPPING_ERROR = 11
    CUBLAS_STATUS_EXECUTION_FAILED = 13
    CUBLAS_STATUS_NOT_SUPPORTED = 15


PLAIN, TRANSPOSED, CONJUGATED = range(3)
LOWER, UPPER = LEFT, RIGHT = range(2)
TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128, "h": np.float16}
CREATE_NS, FIRST_ROUTINE_NS = 3.6e6, 400e3
COLUMN_MAJOR = "cuBLAS stores matrices column after column, so a leading dimension is at least the rows as stored."

api = library_api(Status.CUBLAS_STATUS_EXECUTION_FAILED)


@dataclass(eq=False)
class Handle:
    stream: int = 0
    scalars_on_device: bool = False
    math_mode: int = 0


def handle_at(session: Session, address: int) -> Handle:
    if not isinstance(handle := session.made.get(address), Handle):
        cause = "the handle was never created, or was destroyed"
        raise LibraryError(Status.CUBLAS_STATUS_NOT_INITIALIZED, cause, "Call cublasCreate first.")
    return handle


def invalid(cause: str, advice: str = "") -> LibraryError:
    return LibraryError(Status.CUBLAS_STATUS_INVALID_VALUE, cause, advice)


class Call:
    """One call of a routine, for one type."""

    def __init__(self, session: Session, handle: Handle, name: str, dtype: Any) -> None:
        self.session, self.handle, self.name, self.device = session, handle, name, session.runtime.device
        self.dtype = np.dtype(dtype)
        self.real = np.empty(0, dtype).real.dtype

    def array(self, role: str, address: int, shape: Sequence[int], steps: Sequence[int], dtype: Any = None) -> View:
        return on_device(self.session, f"{self.name}'s {role}", address, dtype or self.dtype, shape, steps)

    def scalar(self, role: str, address: int, dtype: Any = None) -> View:
        if self.handle.scalars_on_device:
            return self.array(role, address, (), (), dtype)
        if not address:
            raise invalid(f"{role} is a null pointer", f"Pass its address: &{role}.")
        dtype = np.dtype(dtype or self.dtype)
        return np.frombuffer(self.session.read(address, dtype.itemsize), dtype).reshape(())

    def vector(self, role: str, address: int, size: int, step: int) -> View:
        """With a negative step it runs backwards."""
        return self.array(role, address, (max(size, 0),), (abs(step),))[:: -1 if step < 0 else 1]

    def matrix(self, role: str, address: int, rows: int, columns: int, leading: int, op: int = PLAIN) -> View:
        """`rows` and `columns` are those after `op`. The caller conjugates."""
        return self.array(role, address, (rows, columns), steps_of(role, rows, columns, leading, op))

    def run(self, ns: float, compute: Callable[..., object], reads: Sequence[View], *writes: View) -> None:
        if any(view.size for view in writes):
            self.session.runtime.load_library("cuBLAS", FIRST_ROUTINE_NS)
            routine = Routine("cuBLAS", self.name, ns, compute, tuple(reads), writes)
            self.session.submit(self.session.stream(self.handle.stream), routine)

    def reduce(self, ns: float, compute: Callable[..., Any], reads: Sequence[View], address: int, dtype: Any) -> None:
        """To give its result to the host, it waits for the stream."""
        stays = self.handle.scalars_on_device
        result = self.array("result", address, (), (), dtype) if stays else np.zeros((), dtype)
        self.run(ns, lambda *views: np.copyto(views[-1], compute(*views[:-1]), "unsafe"), reads, result)
        if not stays:
            self.session.runtime.synchronize(self.session.stream(self.handle.stream))
            self.session.runtime.clock.spend(self.device.host.copy + self.device.to_host.latency)
            self.session.raise_any_fault()
            self.session.store(address, (ctypes.c_char * result.nbytes).from_buffer_copy(result.tobytes()))


def steps_of(role: str, rows: int, columns: int, leading: int, op: int) -> tuple[int, int]:
    if op not in (PLAIN, TRANSPOSED, CONJUGATED):
        raise invalid(f"{op} is not a cublasOperation_t", "Use CUBLAS_OP_N or CUBLAS_OP_T.")
    if min(rows, columns) < 0:
        raise invalid(f"{role} would be {rows:,} by {columns:,}")
    if leading < max(1, stored := columns if op else rows):
        raise invalid(
            f"the leading dimension of {role} is {leading:,}, and it has {stored:,} rows as stored", COLUMN_MAJOR
        )
    return (leading, 1) if op else (1, leading)


def conjugated(matrix: View, op: int) -> View:
    return matrix.conj() if op == CONJUGATED and matrix.dtype.kind == "c" else matrix


def blend(target: View, alpha: View, value: View, beta: View) -> None:
    """With a `beta` of 0, what `target` held does not matter, even if it is not a number."""
    value = value if alpha == 1 else alpha * value
    np.copyto(target, value + beta * target if beta else value, "unsafe")


def routine(pattern: str, types: str = "s d c z") -> Callable[[Body], Body]:
    """Binds a body for each type. Its letters go where `pattern` has ?, or else before it."""

    def register(body: Body) -> Body:
        for letters in types.split(" "):
            name = "cublas" + (pattern.replace("?", letters) if "?" in pattern else letters + pattern)
            name, dtype = name[:6] + name[6].upper() + name[7:], TYPES[max(letters or "s", key="sdhcz".index)]
            readers = (READERS[Address], *readers_of(body))
            bind(name, partial(_enter, body, name, dtype), readers, Status.CUBLAS_STATUS_EXECUTION_FAILED)
        return body

    return register


def _enter(body: Callable[..., Any], name: str, dtype: Any, session: Session, handle: int, *arguments: Any) -> None:
    body(Call(session, handle_at(session, handle), name, dtype), *arguments)


@api
def cublasCreate(session: Session, handle: Out[c_uint64]) -> None:
    session.runtime.load_library("cuBLAS's handle", CREATE_NS)
    handle.set(session.handle_of(Handle()))


@api
def cublasDestroy(session: Session, handle: Address) -> None:
    session.destroy(handle_at(session, handle))
    session.runtime.synchronize()


@api
def cublasGetVersion(session: Session, version: Out[c_int]) -> None:
    version.set(10 * VERSION)


@api
def cublasSetStream(session: Session, handle: Address, stream: Address) -> None:
    handle_at(session, handle).stream = stream


@api
def cublasGetStream(session: Session, handle: Address, stream: Out[c_uint64]) -> None:
    stream.set(handle_at(session, handle).stream)


@api
def cublasSetPointerMode(session: Session, handle: Address, mode: int) -> None:
    handle_at(session, handle).scalars_on_device = bool(mode)


@api
def cublasGetPointerMode(session: Session, handle: Address, mode: Out[c_int]) -> None:
    mode.set(handle_at(session, handle).scalars_on_device)


@api
def cublasSetMathMode(session: Session, handle: Address, mode: int) -> None:
    handle_at(session, handle).math_mode = mode


@api
def cublasGetMathMode(session: Session, handle: Address, mode: Out[c_int]) -> None:
    mode.set(handle_at(session, handle).math_mode)


def _copy_matrix(
    session: Session,
    rows: int,
    columns: int,
    size: int,
    source: Address,
    leading: int,
    to: Address,
    to_leading: int,
    stream: Stream | None,
) -> None:
    if min(rows, columns) < 0 or min(size, leading, to_leading) <= 0:
        raise invalid("a size is negative, or an element's size, a step or a leading dimension is not above 0")
    if rows == leading == to_leading:
        rows = leading = to_leading = rows * columns
        columns = 1
    copy_rows(session, to, to_leading * size, source, leading * size, rows * size, columns, DEFAULT, stream)


def _copy_vector(session: Session, count: int, size: int, *rest: Any) -> None:
    _copy_matrix(session, 1, count, size, *rest)


def _bind_transfers() -> None:
    number, address = READERS[int], READERS[Address]
    for kind, body, sizes in (("Vector", _copy_vector, 2), ("Matrix", _copy_matrix, 3)):
        for name in (f"cublas{verb}{kind}{manner}" for verb in ("Set", "Get") for manner in ("", "Async")):
            stream = READERS[Stream] if name.endswith("Async") else lambda session, word: None
            readers = (*[number] * sizes, address, number, address, number, stream)
            bind(name, body, readers, Status.CUBLAS_STATUS_MAPPING_ERROR)


_bind_transfers()
