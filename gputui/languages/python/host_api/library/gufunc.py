"""`guvectorize(target="cuda")`: one thread for each element of the loop dimensions."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numba.core import sigutils, types
from numba.np.ufunc.sigparse import parse_signature

from gputui.languages.python.host_api.launching.jit import jit
from gputui.languages.python.host_api.library.generated import generate_kernel
from gputui.languages.python.host_api.library.ufunc import Dtypes, as_array, dtype_of, is_resident
from gputui.languages.python.host_api.memory.allocation import device_array, to_device
from gputui.languages.python.host_api.memory.arrays import broadcast
from gputui.languages.python.host_api.memory.layout import Sizes
from gputui.languages.python.host_api.pickling import PickledByValue
from gputui.languages.python.host_api.session import host_call
from gputui.languages.python.host_api.streams import AnyStream


class CUDAGUFuncVectorize(PickledByValue):
    """Numba's decorator calls `add` for each signature and then `build_ufunc`, which gives this same object."""

    def __init__(
        self,
        func: Callable[..., Any],
        sig: str,
        identity: Any = None,
        cache: bool = False,
        targetoptions: Any = None,
        writable_args: Any = (),
    ) -> None:
        options = dict(targetoptions or {})
        if cache or writable_args:
            raise TypeError("caching is not supported" if cache else "writable_args are not supported")
        if not options.pop("nopython", True):
            raise TypeError("nopython flag must be True")
        if options:
            raise TypeError(f"The following target options are not supported: {', '.join(map(repr, options))}")
        self.__name__, self.__doc__, self.signature = func.__name__, func.__doc__, sig
        self._function = getattr(func, "py_func", func)
        self._input_axes, self._output_axes = parse_signature(sig)
        self._loops: dict[Dtypes, tuple[Dtypes, Any]] = {}

    @host_call
    def add(self, sig: Any) -> None:
        arguments, returned = sigutils.normalize_signature(sig)
        if returned not in (None, types.none):
            raise TypeError(
                f"guvectorized functions cannot return values: signature {sig} specifies {returned} return type"
            )
        names, parts = [f"operand{number}" for number in range(len(arguments))], []
        for name, kind, axes in zip(names, arguments, self._input_axes + self._output_axes, strict=True):
            if axes and not isinstance(kind, types.Array):
                raise ValueError("gufunc signature mismatch: ndim>0 for scalar")
            parts.append(f"{name}[i:i + 1]" if isinstance(kind, types.Array) and not axes else f"{name}[i]")
        core = jit(sig, device=True)(self._function)
        body = [f"core({', '.join(parts)})"]
        kernel = generate_kernel(f"__gufunc_{self.__name__}", names, f"len({names[-1]})", body, core)
        dtypes = tuple(dtype_of(kind.dtype if isinstance(kind, types.Array) else kind) for kind in arguments)
        self._loops[dtypes[: len(self._input_axes)]] = dtypes[len(self._input_axes) :], kernel

    def disable_compile(self) -> None:
        """A GPU ufunc never has more than the signatures that it was given."""

    def build_ufunc(self) -> "CUDAGUFuncVectorize":
        return self

    @host_call
    def __call__(self, *args: Any, out: Any = None, stream: AnyStream = 0) -> Any:
        inputs, targets = self._split(args, out)
        stays_on_device = any(map(is_resident, (*inputs, *targets)))
        loop, input_cores, output_cores = self._schedule([array.shape for array in inputs])
        inputs, dtypes, kernel = self._choose(inputs)

        results = []
        for target, core, dtype in zip(targets, output_cores, dtypes, strict=True):
            if target is not None and target.shape != loop + core:
                raise ValueError("output shape mismatch")
            results.append(target if is_resident(target) else device_array(loop + core, dtype, stream=stream))
        operands = [to_device(array, stream) for array in inputs] + results
        cores = input_cores + output_cores
        kernel.forall(prod(loop), stream=stream)(*map(_stacked, operands, cores, [prod(loop)] * len(cores)))

        for number, target in enumerate(targets):
            if isinstance(target, np.ndarray) or not stays_on_device:
                results[number] = results[number].copy_to_host(target, stream)
        return results[0] if len(results) == 1 else tuple(results)

    def _split(self, args: tuple[Any, ...], out: Any) -> tuple[list[Any], list[Any]]:
        """The inputs, and for each output the array that the caller gave or None."""
        inputs, outputs = len(self._input_axes), len(self._output_axes)
        if out is not None and len(args) > inputs:
            raise ValueError("cannot specify argument 'out' as both positional and keyword")
        if len(args) not in (inputs, inputs + outputs):
            raise TypeError(
                f"This gufunc accepts {_positional(inputs)} (when providing input only) or "
                f"{_positional(inputs + outputs)} (when providing input and output). Got {_positional(len(args))}."
            )
        given = args[inputs:] or (out if isinstance(out, tuple) else [out] * outputs)
        return list(map(as_array, args[:inputs])), [None if each is None else as_array(each) for each in given]

    def _schedule(self, shapes: list[Sizes]) -> tuple[Sizes, list[Sizes], list[Sizes]]:
        """The loop dimensions, and the core dimensions of each input and each output."""
        lengths: dict[str, int] = {}
        loops, cores = [], []
        for number, (shape, axes) in enumerate(zip(shapes, self._input_axes, strict=True), 1):
            if (outer := len(shape) - len(axes)) < 0:
                raise ValueError(f"arg #{number}: insufficient inner dimension")
            for axis, name in enumerate(axes, outer):
                if lengths.setdefault(name, shape[axis]) != shape[axis]:
                    raise ValueError(f"arg #{number}: shape[{axis}] mismatch argument")
            loops.append(shape[:outer])
            cores.append(shape[outer:])
        loop = max(loops, key=prod)
        for number, each in enumerate(loops, 1):
            if each not in (loop, (), (1,)):
                raise ValueError(f"arg #{number}: outer dimension mismatch")
        return loop, cores, [tuple(lengths[name] for name in axes) for axes in self._output_axes]

    def _choose(self, inputs: list[Any]) -> tuple[list[Any], Dtypes, Any]:
        """Without an exact match, Numba takes the first signature whose types are no wider than the arguments'."""
        given = tuple(array.dtype for array in inputs)
        narrower = (loop for loop in self._loops if all(map(np.can_cast, loop, given)))
        chosen = given if given in self._loops else next(narrower, None)
        if chosen is None:
            raise TypeError(f"no matching signature for ({', '.join(map(str, given))})")
        return list(map(_converted, inputs, chosen)), *self._loops[chosen]


def _positional(count: int) -> str:
    return f"{count} positional argument{'' if count == 1 else 's'}"


def _converted(array: Any, dtype: np.dtype[Any]) -> Any:
    if array.dtype == dtype:
        return array
    if is_resident(array):
        raise TypeError("compatible signature is possible by casting but a device array does not support .astype()")
    return array.astype(dtype)


def _stacked(array: Any, core: Sizes, count: int) -> Any:
    """`array` with one leading axis, which has an entry for each thread."""
    if array.shape == (count, *core):
        return array
    if array.shape in (core, (1, *core)):
        return broadcast(array, (count, *core))
    return array.reshape(count, *core)
