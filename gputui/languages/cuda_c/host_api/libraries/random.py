"""cuRAND's host API."""

import ctypes
from ctypes import c_double, c_uint64
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np

from gputui.device.routines import SEEDING_NS, random_ns
from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, readers_of
from gputui.languages.cuda_c.host_api.errors import LibraryError
from gputui.languages.cuda_c.host_api.libraries.operands import bind, library_api, on_device
from gputui.languages.cuda_c.host_api.session import Session
from gputui.problem import Problem, Refusal
from gputui.runtime import random_numbers
from gputui.runtime.random_numbers import Distribution, Philox, Xorwow
from gputui.runtime.work import Routine, View


class Status(IntEnum):
    CURAND_STATUS_NOT_INITIALIZED = 101
    CURAND_STATUS_TYPE_ERROR = 103
    CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105
    CURAND_STATUS_PREEXISTING_FAILURE = 202


KINDS: dict[int, type[Xorwow | Philox]] = {100: Xorwow, 101: Xorwow, 161: Philox}
OTHER_KINDS = {121: "MRG32k3a", 141: "MTGP32", 142: "MT19937"}
QUASI = range(200, 205)
LOAD_NS = 2e6

api = library_api(Status.CURAND_STATUS_PREEXISTING_FAILURE)


@dataclass(eq=False)
class Generator:
    kind: type[Xorwow | Philox]
    is_on_host: bool
    seed: int = 0
    offset: int = 0
    stream: int = 0
    sequences: Xorwow | Philox | None = None


def _generator_at(session: Session, handle: int) -> Generator:
    if not isinstance(generator := session.made.get(handle), Generator):
        raise LibraryError(Status.CURAND_STATUS_NOT_INITIALIZED, "the generator was never created, or was destroyed")
    return generator


@api
def curandCreateGenerator(session: Session, made: Out[c_uint64], kind: int) -> None:
    made.set(session.handle_of(Generator(_kind(session, kind), is_on_host=False)))


@api
def curandCreateGeneratorHost(session: Session, made: Out[c_uint64], kind: int) -> None:
    made.set(session.handle_of(Generator(_kind(session, kind), is_on_host=True)))


def _kind(session: Session, kind: int) -> type[Xorwow | Philox]:
    advice = "CURAND_RNG_PSEUDO_DEFAULT and CURAND_RNG_PSEUDO_PHILOX4_32_10 give a GPU's very numbers."
    if kind in QUASI:
        raise Refusal(Problem(Kind.NOT_SUPPORTED, "Not supported: cuRAND's Sobol generators.", advice, session.here))
    if kind in OTHER_KINDS:
        message = f"gputui lacks {OTHER_KINDS[kind]}, and uses XORWOW in its place, so a GPU would give other numbers."
        session.report(Problem(Kind.OTHER_SEQUENCE, message, advice, session.here, "warning"))
    elif kind not in KINDS:
        raise LibraryError(Status.CURAND_STATUS_TYPE_ERROR, f"{kind} is not a curandRngType_t")
    return KINDS.get(kind, Xorwow)


@api
def curandDestroyGenerator(session: Session, handle: Address) -> None:
    session.destroy(_generator_at(session, handle))


@api
def curandSetStream(session: Session, handle: Address, stream: Address) -> None:
    _generator_at(session, handle).stream = stream


@api
def curandSetPseudoRandomGeneratorSeed(session: Session, handle: Address, seed: Size) -> None:
    generator = _generator_at(session, handle)
    generator.seed, generator.sequences = seed, None


@api
def curandSetGeneratorOffset(session: Session, handle: Address, offset: Size) -> None:
    generator = _generator_at(session, handle)
    generator.offset, generator.sequences = offset, None


@api
def curandGenerateSeeds(session: Session, handle: Address) -> None:
    _seeded(session, _generator_at(session, handle))


def _seeded(session: Session, generator: Generator) -> Xorwow | Philox:
    if generator.sequences is None:
        generator.sequences = generator.kind(generator.seed, generator.offset)
        if generator.kind is Xorwow and not generator.is_on_host:
            session.runtime.load_library("cuRAND", LOAD_NS)
            seeding = Routine("cuRAND", "curandGenerateSeeds", SEEDING_NS, lambda: None, (), ())
            session.submit(session.stream(generator.stream), seeding)
    return generator.sequences


def _generate(name: str, session: Session, handle: Address, address: Address, count: Size, shape: Address) -> None:
    """`shape` points to the mean and the deviation, if there are such."""
    generator, (distribution, dtype, finish) = _generator_at(session, handle), ROUTINES[name]
    if distribution is random_numbers.normal and count % 2:
        cause = f"normal numbers are made in pairs, and {count:,} is odd"
        raise LibraryError(Status.CURAND_STATUS_LENGTH_NOT_MULTIPLE, cause, "Allocate and ask for one more.")
    mean, deviation = session.load(shape, c_double * 2) if shape else (0, 1)
    sequences = _seeded(session, generator)

    def compute(target: View) -> None:
        values = distribution(sequences, count, dtype)
        target[...] = finish(values * deviation + mean) if shape else values
        generator.offset += count

    if generator.is_on_host:
        compute(values := np.empty(count, dtype))
        session.store(address, (ctypes.c_char * values.nbytes).from_buffer(values.data))
    elif count:
        target = on_device(session, f"{name}'s output", address, dtype, (count,), (1,))
        ns = random_ns(session.runtime.device, target.nbytes, generator.kind is Xorwow, bool(shape))
        session.submit(session.stream(generator.stream), Routine("cuRAND", name, ns, compute, (), (target,)))


ROUTINES: dict[str, tuple[Distribution, Any, Any]] = {"curandGenerate": (random_numbers.words, np.uint32, None)} | {
    f"curandGenerate{name}{suffix}": (distribution, dtype, finish)
    for name, distribution, finish in (
        ("Uniform", random_numbers.uniform, None),
        ("Normal", random_numbers.normal, np.asarray),
        ("LogNormal", random_numbers.normal, np.exp),
    )
    for suffix, dtype in (("", np.float32), ("Double", np.float64))
}
for _name in ROUTINES:
    bind(
        _name,
        partial(_generate, _name),
        readers_of(partial(_generate, _name)),
        Status.CURAND_STATUS_PREEXISTING_FAILURE,
    )
