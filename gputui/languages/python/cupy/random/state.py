"""`RandomState`, which is behind the functions of `cupy.random`. It draws from cuRAND's host API."""

from math import prod
from typing import Any

import numpy as np

from gputui.device.routines import SEEDING_NS, random_ns
from gputui.languages.python.cupy import estimates, indexing, work
from gputui.languages.python.cupy.array import holding, ndarray
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.cupy.copying import asarray, fill
from gputui.languages.python.cupy.estimates import Kernel
from gputui.languages.python.cupy.random.seeded import Seeded, below_one, delivered, on_host, shape_of
from gputui.languages.python.host_api.session import session
from gputui.runtime import random_numbers
from gputui.runtime.random_numbers import Xorwow
from gputui.runtime.work import View

SPARE_DRAWS = 1024
PIECE = 1 << 16
"""So many numbers are made at a time, so that they stay in the cache."""


class RandomState(Seeded):
    def __init__(self, seed: int | None = None, method: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: int | None = None) -> None:
        super().__init__(seed)
        self._sequences: Xorwow | None = None

    def _draw(self, distribution: random_numbers.Distribution, shape: tuple[int, ...], dtype: Any) -> View:
        is_normal, dtype = distribution is random_numbers.normal, np.dtype(dtype)
        if self._sequences is None:
            self._sequences = Xorwow(self._seed)
            work.submit([Kernel("generate_seed_pseudo", SEEDING_NS)])
        values, count = np.empty(shape, dtype), prod(shape)
        for start in range(0, count, PIECE):
            size = min(PIECE, count - start)
            piece = distribution(self._sequences, size + size % 2 * is_normal, dtype)
            values.reshape(-1)[start : start + size] = piece[:size]
        work.submit([Kernel("gen_sequenced", random_ns(session.runtime.device, values.nbytes, True, is_normal))])
        return values

    @cupy_call
    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None, dtype: Any = float) -> ndarray:
        shape, is_scaled = shape_of(size, low, high), np.any(on_host(low)) or np.any(on_host(high) != 1)
        values = self._draw(below_one, shape, dtype)
        if is_scaled:
            values *= np.subtract(on_host(high), on_host(low), dtype=dtype)
            values += np.asarray(on_host(low), dtype)
        return delivered(values, "random_x_mod_1", passes=int(is_scaled))

    def random_sample(self, size: Any = None, dtype: Any = float) -> ndarray:
        return self.uniform(size=size, dtype=dtype)

    def rand(self, *size: int, dtype: Any = float) -> ndarray:
        return self.uniform(size=size, dtype=dtype)

    def _normal(self, mean: Any, deviation: Any, size: Any, dtype: Any, finish: Any = np.asarray) -> ndarray:
        shape = shape_of(size, mean, deviation)
        values = self._draw(random_numbers.normal, shape, dtype)
        values *= np.asarray(on_host(deviation), dtype)
        values += np.asarray(on_host(mean), dtype)
        return delivered(finish(values), "scale")

    @cupy_call
    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None, dtype: Any = float) -> ndarray:
        return self._normal(loc, scale, size, dtype)

    @cupy_call
    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None, dtype: Any = float) -> ndarray:
        return self._normal(mean, sigma, size, dtype, np.exp)

    def standard_normal(self, size: Any = None, dtype: Any = float) -> ndarray:
        return self.normal(size=size, dtype=dtype)

    def randn(self, *size: int, dtype: Any = float) -> ndarray:
        return self.normal(size=size, dtype=dtype)

    @cupy_call
    def exponential(self, scale: Any = 1.0, size: Any = None, dtype: Any = float) -> ndarray:
        shape = shape_of(size, scale)
        values = self._draw(random_numbers.uniform, shape, dtype)
        return delivered(-np.log(values) * np.asarray(on_host(scale), dtype), "log", passes=2)

    def standard_exponential(self, size: Any = None, dtype: Any = float) -> ndarray:
        return self.exponential(1.0, size, dtype)

    @cupy_call
    def randint(self, low: int, high: int | None = None, size: Any = None, dtype: Any = int) -> ndarray:
        low, high = (0, int(low)) if high is None else (int(low), int(high))
        if low >= high:
            raise ValueError("low >= high")
        values = self._below(high - low, prod(shape := shape_of(size))).astype(dtype) + np.dtype(dtype).type(low)
        return delivered(values.reshape(shape), "randint", passes=5)

    def _below(self, bound: int, count: int) -> View:
        """Draws that would favour the low numbers are made again."""
        dtype: Any = np.dtype(np.uint32 if bound <= 1 << 32 else np.uint64)
        if bound == 1:
            return np.zeros(count, dtype)

        def draw(count: int) -> View:
            words = self._draw(random_numbers.words, (count * dtype.itemsize // 4,), np.uint32)
            return words.view(np.uint32) if bound <= 1 << 32 else words.view(np.uint64)

        values, fair = draw(count), np.iinfo(dtype).max - (1 << 8 * dtype.itemsize) % bound
        while len(unfair := np.flatnonzero(values > fair)):
            spare = draw(max(2 * len(unfair), SPARE_DRAWS))
            spare = spare[spare <= fair][: len(unfair)]
            values[unfair[: len(spare)]] = spare
        return np.asarray(values if bound > np.iinfo(dtype).max else values % dtype.type(bound))

    @cupy_call
    def permutation(self, a: Any) -> ndarray:
        keys = self._draw(random_numbers.words, (a if isinstance(a, int) else len(a),), np.uint32).view(np.int32)
        order = holding(np.argsort(keys, kind="stable"))
        work.launch(estimates.sort, "argsort", [keys], [order._values])
        return order if isinstance(a, int) else indexing.getitem(a, order)

    def shuffle(self, a: ndarray) -> None:
        fill(a, self.permutation(a))

    @cupy_call
    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> ndarray:
        pool = None if isinstance(a, int) else asarray(a)
        count = a if pool is None else len(pool)
        if size is None or (p is not None and not replace):
            raise NotImplementedError("choice() needs a size, and cannot take p without replacement")
        if not replace and (pool is None or prod(shape_of(size)) > count):
            return self._otherwise("choice")(a, size, replace=False)
        if not replace:
            chosen = self.permutation(count)._values[: prod(shape_of(size))].reshape(size).copy()
        elif p is None:
            chosen = self.randint(count, size=size)._values.copy()
        else:
            steps = np.cumsum(on_host(p))
            if len(steps) != count or not np.isclose(steps[-1], 1):
                raise ValueError("p must have a probability for each of a, and they must sum to 1")
            chosen = np.searchsorted(steps / steps[-1], self.random_sample(size)._values, "right")
        return delivered(chosen if pool is None else pool._values[chosen], "take")
