"""The state behind `numba.cuda` and `cupy`, which as in the real ones is global, and the way in for every host call."""

import os
import sys
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from numba import config
from numba.core.errors import NumbaPerformanceWarning

from gputui.executor.memory import Allocation
from gputui.kinds import Kind
from gputui.languages.python.host_api import costs
from gputui.languages.python.host_api.errors import CudaAPIError, CudaDriverError, explained, from_runtime
from gputui.languages.python.places import caller
from gputui.problem import Place
from gputui.profile.profile import HostApi
from gputui.runtime.errors import CudaError, KernelFault
from gputui.runtime.runtime import Runtime

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class Session:
    runtime: Runtime
    _is_exiting = staticmethod(sys.is_finalizing)

    def begin(self, runtime: Runtime, array_kernels: Any) -> None:
        self.runtime = runtime
        self.array_kernels = array_kernels
        """`library/array_kernels.py`. Arrays launch these and launches take arrays, so one side is handed in."""
        self.fault: CudaAPIError | None = None
        """A launch is asynchronous, so it is the next call that raises a kernel's fault."""
        self._has_compiled = False
        self._pid = os.getpid()
        self.unpaid_frees = 0
        """Memory is released when its array dies, but Numba makes the `cuMemFree` calls later, in batches."""
        self.frees_are_deferred = 0
        self.depth = 0
        self.dead: deque[Allocation] = deque()
        self._warned_under: dict[str, object] = {}

    def driver_call(
        self, name: str, overhead: float = costs.CALL, by: HostApi = "Numba"
    ) -> AbstractContextManager[None]:
        if self._pid != os.getpid():
            self._take_over()
        if self.fault:
            fault, self.fault = self.fault, None
            raise fault
        self.runtime.clock.excuse(costs.WAY_BACK)
        self.runtime.host.api = by
        return self.runtime.api(name, caller(), overhead)

    def _take_over(self) -> None:
        """A forked child can use the GPU only if its parent had not."""
        if self.runtime.host.contexts:
            advice = 'Start the processes with multiprocessing.get_context("spawn"), or before the first CUDA call.'
            message = "CUDA initialized before forking"
            raise explained(
                CudaDriverError(message),
                Kind.INVALID_CALL,
                f"{message}: a child cannot use its parent's GPU context.",
                advice,
            )
        self._pid = os.getpid()

    def need_context(self) -> None:
        if not self.runtime.host.has_context:
            with self.driver_call("cuDevicePrimaryCtxRetain"):
                pass

    def pay_for_compiling(self, name: str) -> None:
        """The first kernel also pays for loading the compiler."""
        cost = costs.COMPILATION if self._has_compiled else costs.FIRST_COMPILATION
        self._has_compiled = True
        self.runtime.host.pay_once(f"compiling {name}", cost, caller())

    @property
    def is_between_calls(self) -> bool:
        return not self.depth and not self._is_exiting()

    def discard(self, allocation: Allocation) -> None:
        """The garbage collector may call this in the middle of a launch, and then it must wait."""
        self.dead.append(allocation)
        if self.is_between_calls:
            _release_the_dead()

    def release_the_dead(self) -> None:
        while self.dead and self.depth == 1:
            self.runtime.heap.release(self.dead.popleft())

    def warn_of_performance(self, message: str) -> None:
        """At the user's line, but only once: and once more inside each `catch_warnings`, which has its own filters."""
        is_disabled = getattr(config, "DISABLE_PERFORMANCE_WARNINGS", False)
        if is_disabled or self._warned_under.get(message) is warnings.filters:
            return
        place, warning = caller() or Place("<unknown>", 0), NumbaPerformanceWarning(message, highlighting=False)
        warnings.warn_explicit(warning, type(warning), place.file, place.line, "numba.cuda")
        self._warned_under[message] = warnings.filters


session = Session()


def host_call(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Keeps our own running time off the program's clock, and raises the runtime's errors as Numba's."""

    @wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        with session.runtime.clock:
            session.depth += 1
            try:
                return function(*args, **kwargs)
            except CudaError as error:
                if isinstance(error, KernelFault):  # Its launch had been set aside.
                    session.runtime.report(error.problem)
                raise from_runtime(error) from None
            finally:
                session.release_the_dead()
                session.depth -= 1

    return call


@host_call
def _release_the_dead() -> None:
    """Every host call does so on its way out."""
