"""What `default_rng` gives. Each thread of its kernels has a sequence of its own, and makes every so-many-th number."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import numpy as np

from gputui.languages.python.cupy.array import ndarray
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.cupy.random.seeded import Seeded, below_one, delivered, on_host, shape_of
from gputui.languages.python.host_api.session import session
from gputui.runtime import random_numbers
from gputui.runtime.random_numbers import Words, Xorwow, advance
from gputui.runtime.work import View

THREADS_PER_SM = 2048


class Threads:
    """The first so many of them, as a generator for the distributions of `random_numbers`."""

    def __init__(self, states: Words) -> None:
        self.states, self.count = states, states.shape[1]

    def draw(self, count: int, width: int, words_per_output: int = 1) -> Words:
        return np.stack([advance(self.states) for _ in range(width)], axis=1)


class Generator(Seeded):
    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)
        self._key = int(np.random.SeedSequence(self._seed).generate_state(1, np.uint32)[0])
        self._states = np.empty((6, 0), np.uint32)
        self._spare_normals: dict[Any, View] = {}

    def _draw(self, turn: Callable[[Any], View], shape: tuple[int, ...], dtype: Any) -> View:
        values, width = np.empty(prod(shape), dtype), THREADS_PER_SM * session.runtime.device.sms
        if (needed := min(width, values.size)) > (seeded := self._states.shape[1]):
            self._states = np.hstack([self._states, Xorwow.states(self._key, needed)[:, seeded:]])
        for start in range(0, values.size, width):
            values[start : start + width] = turn(Threads(self._states[:, : min(width, values.size - start)]))
        return values.reshape(shape)

    def _uniform(self, shape: tuple[int, ...], dtype: Any) -> View:
        return self._draw(lambda threads: below_one(threads, threads.count, dtype), shape, dtype)

    @cupy_call
    def random(self, size: Any = None, dtype: Any = np.float64) -> ndarray:
        return delivered(self._uniform(shape_of(size), dtype), "execute_dist")

    @cupy_call
    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None, dtype: Any = np.float64) -> ndarray:
        values = self._uniform(shape_of(size, low, high), np.float64) * (on_host(high) - on_host(low)) + on_host(low)
        return delivered(np.asarray(values, dtype), "execute_dist", passes=1)

    @cupy_call
    def exponential(self, scale: Any = 1.0, size: Any = None) -> ndarray:
        values = -np.log(1 - self._uniform(shape_of(size, scale), np.float64)) * on_host(scale)
        return delivered(values, "execute_dist", passes=1)

    @cupy_call
    def standard_normal(self, size: Any = None, dtype: Any = np.float64) -> ndarray:
        return delivered(self._draw(partial(self._normals, np.dtype(dtype)), shape_of(size), dtype), "execute_dist")

    def _normals(self, dtype: np.dtype[Any], threads: Any) -> View:
        """They are made in pairs, and a thread keeps the second for its next turn."""
        spare = self._spare_normals.setdefault(dtype, np.full(THREADS_PER_SM * session.runtime.device.sms, np.nan))
        values = spare[: threads.count].copy()
        spare[: threads.count], needy = np.nan, np.flatnonzero(np.isnan(values))
        drawing: Any = Threads(threads.states[:, needy])
        values[needy], spare[needy] = random_numbers.normal(drawing, 2 * len(needy), dtype).reshape(-1, 2).T
        threads.states[:, needy] = drawing.states
        return values

    @cupy_call
    def integers(
        self, low: int, high: int | None = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> ndarray:
        low, high = (0, int(low)) if high is None else (int(low), int(high))
        if (most := high - low - (not endpoint)) < 0:
            raise ValueError("low >= high")
        values = self._draw(partial(_up_to, most), shape_of(size), dtype)
        return delivered(values + np.dtype(dtype).type(low), "execute_dist", passes=1)


def _up_to(most: int, threads: Threads) -> View:
    """A thread draws again until its number is small enough."""
    values, needy = np.zeros(threads.count, np.uint64), np.arange(threads.count)
    while len(needy):
        states = threads.states[:, needy]
        drawn = advance(states).astype(np.uint64)
        drawn = drawn << np.uint64(32) | advance(states) if most >> 32 else drawn
        values[needy], threads.states[:, needy] = drawn & np.uint64((1 << most.bit_length()) - 1), states
        needy = needy[values[needy] > most]
    return values
