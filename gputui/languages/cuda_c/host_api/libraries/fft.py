"""cuFFT. A plan's handle is a small number, and no transform is scaled."""

import math
from ctypes import c_int, c_size_t
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import accumulate
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from gputui.device.routines import transform_ns
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import READERS, Address, Out
from gputui.languages.cuda_c.host_api.errors import LibraryError
from gputui.languages.cuda_c.host_api.libraries.operands import bind, library_api, on_device
from gputui.languages.cuda_c.host_api.session import Session
from gputui.problem import Problem
from gputui.runtime.work import Routine, View


class Status(IntEnum):
    CUFFT_INVALID_PLAN = 1
    CUFFT_INVALID_TYPE = 3
    CUFFT_INVALID_VALUE = 4
    CUFFT_EXEC_FAILED = 6
    CUFFT_INVALID_SIZE = 8


TYPES = {0x2A: "R2C", 0x2C: "C2R", 0x29: "C2C", 0x6A: "D2Z", 0x6C: "Z2D", 0x69: "Z2Z"}
DTYPES: dict[str, np.dtype[Any]] = {"R": np.dtype("f4"), "C": np.dtype("c8"), "D": np.dtype("f8"), "Z": np.dtype("c16")}
FORWARD, INVERSE = -1, 1
FIRST_PLAN_NS, PLAN_NS = 50e6, 270e3

api = library_api(Status.CUFFT_EXEC_FAILED)


class Layout(NamedTuple):
    embedding: tuple[int, ...]
    stride: int
    distance: int


@dataclass(eq=False)
class Plan:
    lengths: tuple[int, ...] = ()
    type: str = ""
    batch: int = 1
    layouts: tuple[Layout, Layout] | None = None
    """Of the input and the output. None if they lie close together."""
    stream: int = 0


def _plan_at(session: Session, handle: int) -> Plan:
    if not isinstance(plan := session.made.get(handle), Plan):
        raise LibraryError(Status.CUFFT_INVALID_PLAN, "the plan was never made, or was destroyed")
    return plan


@api
def cufftCreate(session: Session, handle: Out[c_int]) -> None:
    session.made[number := session.new_handle() // 16 % 2**30 + 1] = Plan()
    handle.set(number)


@api
def cufftMakePlanMany(
    session: Session, handle: int, rank: int, sizes: Address, outer_in: Address, in_stride: int, in_distance: int,
    outer_out: Address, out_stride: int, out_distance: int, kind: int, batch: int, work_size: Address,
) -> None:  # fmt: skip
    plan = _plan_at(session, handle)
    lengths = tuple(session.load(sizes, c_int * rank)) if rank in (1, 2, 3) else ()
    if kind not in TYPES:
        raise LibraryError(Status.CUFFT_INVALID_TYPE, f"{kind} is not a cufftType", "Use one such as CUFFT_C2C.")
    if min(lengths, default=0) < 1 or batch < 1:
        raise LibraryError(Status.CUFFT_INVALID_SIZE, "a plan has 1 to 3 axes, and each size and the batch are above 0")
    plan.lengths, plan.type, plan.batch = lengths, TYPES[kind], batch
    if outer_in and outer_out:
        first, second = (tuple(session.load(each, c_int * rank)) for each in (outer_in, outer_out))
        plan.layouts = Layout(first, in_stride, in_distance), Layout(second, out_stride, out_distance)
    session.runtime.load_library("cuFFT", FIRST_PLAN_NS)
    session.runtime.clock.spend(PLAN_NS)
    if work_size:
        cufftGetSize(session, handle, Out(session, work_size, c_size_t))


@api
def cufftGetSize(session: Session, handle: int, size: Out[c_size_t]) -> None:
    size.set(_complex_bytes(_plan_at(session, handle)))


@api
def cufftSetStream(session: Session, handle: int, stream: Address) -> None:
    _plan_at(session, handle).stream = stream


@api
def cufftDestroy(session: Session, handle: int) -> None:
    _plan_at(session, handle)
    del session.made[handle]


def _complex_bytes(plan: Plan) -> int:
    return math.prod(plan.lengths) * plan.batch * min((DTYPES[each].itemsize for each in plan.type[::2]), default=0)


def _end(session: Session, plan: Plan, address: int, is_output: bool, in_place: bool) -> View:
    """A real transform's complex side has only half of the last axis. In place, real rows are padded to match."""
    own, other = (DTYPES[each] for each in plan.type[:: -2 if is_output else 2])
    *leading, last = plan.lengths
    shape = (*leading, last // 2 + 1 if own.itemsize > other.itemsize else last)
    packed = (*leading, 2 * (last // 2 + 1)) if in_place and own.kind == "f" else shape
    layout = plan.layouts[is_output] if plan.layouts else Layout(packed, 1, math.prod(packed))
    steps = list(accumulate(reversed(layout.embedding[1:]), mul, initial=layout.stride))[::-1]
    what = f"cufftExec{plan.type}'s {'output' if is_output else 'input'}"
    return on_device(session, what, address, own, (plan.batch, *shape), (layout.distance, *steps))


def _execute(kind: str, session: Session, handle: int, source: int, target: int, direction: int) -> None:
    plan = _plan_at(session, handle)
    if not plan.type:
        raise LibraryError(Status.CUFFT_INVALID_PLAN, "the plan has no sizes yet", "Call a cufftMakePlan function.")
    if plan.type != kind:  # cuFFT returns success.
        message = f"cufftExec{kind} is given a plan for CUFFT_{plan.type}, so its result is undefined."
        session.report(
            Problem(Kind.LIBRARY_ERROR, message, f"Make the plan with CUFFT_{kind}.", session.here, "warning")
        )
        return
    if not (source and target) or direction not in (FORWARD, INVERSE):
        raise LibraryError(Status.CUFFT_INVALID_VALUE, "a pointer is null, or the direction is neither -1 nor 1")
    ends = [
        _end(session, plan, each, is_output, source == target) for each, is_output in ((source, False), (target, True))
    ]
    forward, inverse = (np.fft.fftn, np.fft.ifftn) if kind[0] == kind[2] else (np.fft.rfftn, np.fft.irfftn)
    transform = partial(forward, norm="backward") if direction == FORWARD else partial(inverse, norm="forward")
    axes = tuple(range(1, 1 + len(plan.lengths)))

    def compute(before: View, after: View) -> None:
        after[...] = transform(before, plan.lengths, axes)

    ns = transform_ns(session.runtime.device, plan.lengths, _complex_bytes(plan), "Z" in kind)
    session.submit(
        session.stream(plan.stream), Routine("cuFFT", f"cufftExec{kind}", ns, compute, (ends[0],), (ends[1],))
    )


for _kind in TYPES.values():
    _readers = READERS[int], READERS[Address], READERS[Address], READERS[int]
    bind(f"cufftExec{_kind}", partial(_execute, _kind), _readers, Status.CUFFT_EXEC_FAILED)
