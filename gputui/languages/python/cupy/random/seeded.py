"""What both kinds of generator share: a seed, and NumPy's generator for the rarer distributions."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from gputui.kinds import Kind
from gputui.languages.python.cupy import estimates, work
from gputui.languages.python.cupy.array import holding, ndarray
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.host_api.memory.layout import as_sizes
from gputui.languages.python.host_api.session import session
from gputui.languages.python.places import here
from gputui.problem import Problem
from gputui.runtime import random_numbers
from gputui.runtime.work import View

OTHER_DISTRIBUTIONS = (
    "beta binomial chisquare dirichlet f gamma geometric gumbel hypergeometric laplace logistic logseries multinomial "
    "multivariate_normal negative_binomial pareto poisson power rayleigh standard_cauchy standard_gamma standard_t "
    "triangular vonmises wald weibull zipf"
)


def on_host(value: Any) -> Any:
    return value._values if isinstance(value, ndarray) else value


def shape_of(size: Any, *parameters: Any) -> tuple[int, ...]:
    return np.broadcast_shapes(*map(np.shape, map(on_host, parameters))) if size is None else as_sizes(size)


def below_one(generator: random_numbers.Generator, count: int, dtype: Any) -> View:
    """cuRAND's uniform numbers include 1, and NumPy's 0."""
    values = random_numbers.uniform(generator, count, dtype)
    values[values == 1] = 0
    return values


def delivered(values: Any, name: str, passes: int = 0) -> ndarray:
    """For numbers that a kernel of CuPy's makes, and that `passes` more finish."""
    result = holding(np.asarray(values))
    for _ in range(1 + passes):
        work.launch(estimates.elementwise, name, [], [result._values])
    return result


class Seeded:
    def __init__(self, seed: int | None) -> None:
        self._is_seeded = seed is not None
        self._seed = int.from_bytes(os.urandom(8)) if seed is None else int(seed) % 2**64
        self._stand_in = np.random.default_rng(self._seed)

    def _otherwise(self, name: str) -> Callable[..., ndarray]:
        """NumPy's distribution of that name."""

        @cupy_call
        def draw(*arguments: Any, dtype: Any = None, **options: Any) -> ndarray:
            if self._is_seeded:
                message = f"gputui draws {name} from NumPy's generator, so with this seed a GPU gives other numbers."
                advice = "gputui help cupy lists the distributions that give a GPU's very numbers."
                session.runtime.report(Problem(Kind.OTHER_SEQUENCE, message, advice, here(), "warning"))
            options = {key: on_host(value) for key, value in options.items()}
            return delivered(np.array(getattr(self._stand_in, name)(*map(on_host, arguments), **options), dtype), name)

        return draw

    def __getattr__(self, name: str) -> Callable[..., ndarray]:
        if name not in OTHER_DISTRIBUTIONS.split():
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self._otherwise(name)
