"""`ElementwiseKernel` and `ReductionKernel`: the user's expressions, set in a loop over `include/cupy/carray.cuh`.

The loop is written on one line, which counts as that of the kernel's definition.
"""

from collections.abc import Sequence
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from gputui.executor.kernel import LaunchConfig
from gputui.languages.python.cupy import calls
from gputui.languages.python.cupy.array import ndarray
from gputui.languages.python.cupy.calls import cupy_call
from gputui.languages.python.cupy.estimates import ELEMENTWISE_BLOCK, REDUCTION_BLOCK, results_per_block
from gputui.languages.python.cupy.kernels import module, origin
from gputui.languages.python.cupy.kernels.signature import C_NAMES, Binding, Parameter, Shape, Signature
from gputui.languages.python.cupy.streams import Stream
from gputui.runtime.work import View

ELEMENTWISE = """#include <cupy/carray.cuh>{home}{types}{preamble}{home}
    extern "C" __global__ void {name}({parameters}) {{
    {loop_prep};{home}_Pragma("unroll 1") CUPY_FOR(i, _ind.size()) {{ _ind.set(i); {elements}
    {operation};{home}}}
    {after_loop};{home}}}"""
REDUCTION = """#include <cupy/carray.cuh>{home}{types}{preamble}{home}
    typedef {reduce_type} _type_reduce;
    __device__ inline _type_reduce _combine(const _type_reduce& a, const _type_reduce& b) {{
        return {reduce_expr};{home}
    }}
    extern "C" __global__ void {name}({parameters}, const int _width) {{
        __shared__ __align__(16) char _bytes[sizeof(_type_reduce) * 512];
        _type_reduce* _partial = reinterpret_cast<_type_reduce*>(_bytes);
        const int _thread = threadIdx.x, _shift = __ffs(_width) - 1;
        const ptrdiff_t _i = ((ptrdiff_t)blockIdx.x << _shift) + (_thread & _width - 1), _step = _out_ind.size();
        _type_reduce _sum = _type_reduce({identity});{home}
        int _J = _thread >> _shift;
        _Pragma("unroll 1") for (ptrdiff_t _j = _i + _J * _step; _i < _step && _j < _in_ind.size();
                                 _J += 512 >> _shift, _j += (512 >> _shift) * _step) {{
            _in_ind.set(_j); {elements}
            _sum = _combine(_sum, static_cast<_type_reduce>({map_expr}));{home}
        }}
        _partial[_thread] = _sum;
        for (int _half = 256; __syncthreads(), _half >= _width; _half >>= 1)
            if (_thread < _half) _partial[_thread] = _combine(_partial[_thread], _partial[_thread + _half]);
        if (_thread < _width && _i < _step) {{
            _out_ind.set(_i); {results}
            const _type_reduce a = _partial[_thread];
            {post_map_expr};{home}
        }}
    }}"""


class Loop(NamedTuple):
    """An index that runs over some arrays together."""

    indexer: str
    shape: Shape
    views: dict[Parameter, View]

    def simplified(self) -> "Loop":
        """Axes that follow on in every array are joined, which spares a division for each."""
        for axis in reversed(range(len(self.shape) - 1)):
            outer, inner = self.shape[axis : axis + 2]
            strides = (view.strides[axis : axis + 2] for view in self.views.values())
            if 1 in (outer, inner) or all(first == second * inner for first, second in strides):
                shape = (*self.shape[:axis], outer * inner, *self.shape[axis + 2 :])
                joined = {each: view.reshape(shape) for each, view in self.views.items()}
                return Loop(self.indexer, shape, joined).simplified()
        return self


class _Generated:
    def __init__(self, signature: Signature, template: str, options: Sequence[str], **code: str) -> None:
        self.name, self.nin, self.nout = signature.name, len(signature.inputs), len(signature.outputs)
        self.nargs = self.nin + self.nout
        self._signature, self._options, self._template = signature, tuple(options), template.replace("\n", " ")
        home = origin.at_call()
        self._code = {part: origin.located(text, home) if text else "" for part, text in code.items()}
        self._code["home"] = origin.directive(home)

    def _launch(
        self, bound: Binding, loops: list[Loop], config: LaunchConfig, stream: Any, *further: bytes, **parts: str
    ) -> None:
        """Arrays that no loop runs over are raw."""
        looped = {each: (loop.indexer, view) for loop in loops for each, view in loop.views.items()}
        declarations, arguments, elements = [], [], {loop.indexer: "" for loop in loops}
        for each in self._signature.parameters:
            value, kind, const = bound.values[each], C_NAMES[bound.dtype_of(each)], "" if each.is_output else "const "
            if not isinstance(value, ndarray):
                declarations.append(f"const {kind} {each.name}")
                arguments.append(np.asarray(value).astype(bound.dtype_of(each)).tobytes())
                continue
            indexer, view = looped.get(each, ("", value._values))
            name, is_packed = f"_raw_{each.name}" if indexer else each.name, str(view.flags.c_contiguous).lower()
            declarations.append(f"{const}CArray<{kind}, {view.ndim}, {is_packed}> {name}")
            arguments.append(_words(value.data.ptr, view.size, *view.shape or (1,), *view.strides or (0,)))
            if indexer:
                elements[indexer] += f"{const}{kind}{'&' * each.is_output} {each.name} = {name}[{indexer}.get()]; "
        declarations += [f"CIndexer<{len(loop.shape)}> {loop.indexer}" for loop in loops]
        arguments += [_words(prod(loop.shape), *loop.shape or (1,)) for loop in loops]
        types = "".join(f"typedef {C_NAMES[dtype]} {letter}; " for letter, dtype in bound.letters.items())
        parts |= dict(zip(("elements", "results"), elements.values(), strict=False))
        code = self._template.format(
            name=self.name, parameters=", ".join(declarations), types=types, **self._code | parts
        )
        kernel = module.compiled(code, self._options).kernel(self.name)
        module.launch(kernel, config, [*arguments, *further], calls.OPERATION, stream)


def _words(*numbers: int) -> bytes:
    return np.array(numbers, np.int64).tobytes()


def _spread(bound: Binding, shape: Shape, parameters: Sequence[Parameter]) -> dict[Parameter, View]:
    arrays = ((each, array) for each, array in bound.arrays.items() if each in parameters and not each.is_raw)
    return {each: np.broadcast_to(array._values, shape) for each, array in arrays}


class ElementwiseKernel(_Generated):
    @cupy_call
    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        reduce_dims: bool = True,
        preamble: str = "",
        no_return: bool = False,
        return_tuple: bool = False,
        *,
        options: Sequence[str] = (),
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        code = {"operation": operation, "preamble": preamble, "loop_prep": loop_prep, "after_loop": after_loop}
        super().__init__(Signature(name, in_params, out_params), ELEMENTWISE, options, **code)
        self.operation, self.preamble, self.reduce_dims = operation, preamble, reduce_dims
        self.no_return, self.return_tuple = no_return, return_tuple

    @cupy_call
    def __call__(
        self,
        *arguments: Any,
        size: int | None = None,
        stream: Stream | None = None,
        block_size: int = ELEMENTWISE_BLOCK,
    ) -> Any:
        bound = self._signature.bind(arguments)
        shape = bound.loop_shape(with_outputs=True) if size is None else (int(size),)
        results = bound.results(shape)
        if count := prod(shape):
            loop = Loop("_ind", shape, _spread(bound, shape, self._signature.parameters))
            config = LaunchConfig((ceil(count / block_size), 1, 1), (min(block_size, count), 1, 1))
            self._launch(bound, [loop.simplified() if self.reduce_dims else loop], config, stream)
        if self.no_return:
            return None
        return results[0] if len(results) == 1 and not self.return_tuple else tuple(results)


class ReductionKernel(_Generated):
    @cupy_call
    def __init__(
        self,
        in_params: str,
        out_params: str,
        map_expr: str,
        reduce_expr: str,
        post_map_expr: str,
        identity: Any,
        name: str = "reduce_kernel",
        reduce_type: str | None = None,
        reduce_dims: bool = True,
        preamble: str = "",
        options: Sequence[str] = (),
    ) -> None:
        code = {"map_expr": map_expr, "reduce_expr": reduce_expr, "post_map_expr": post_map_expr, "preamble": preamble}
        super().__init__(Signature(name, in_params, out_params), REDUCTION, options, **code)
        self.identity, self.reduce_type = "" if identity is None else str(identity), reduce_type

    @cupy_call
    def __call__(
        self, *arguments: Any, out: Any = None, axis: Any = None, keepdims: bool = False, stream: Stream | None = None
    ) -> Any:
        signature = self._signature
        bound = signature.bind(arguments if out is None else (*arguments, out))
        shape = bound.loop_shape(with_outputs=False)
        reduced = tuple(range(len(shape))) if axis is None else normalize_axis_tuple(axis, len(shape))
        kept = [each for each in range(len(shape)) if each not in reduced]
        ends = tuple(1 if each in reduced else shape[each] for each in (range(len(shape)) if keepdims else kept))
        results = bound.results(ends)
        if count := prod(ends):
            order = [*reduced, *kept]  # So that neighbouring threads serve neighbouring results.
            inputs = {each: view.transpose(order) for each, view in _spread(bound, shape, signature.inputs).items()}
            loops = [
                Loop("_in_ind", tuple(shape[each] for each in order), inputs).simplified(),
                Loop("_out_ind", ends, _spread(bound, ends, signature.outputs)).simplified(),
            ]
            width = results_per_block(prod(shape), count, prod(shape[max(reduced, default=0) + 1 :]))
            config = LaunchConfig((ceil(count / width), 1, 1), (REDUCTION_BLOCK, 1, 1))
            reduce_type = self.reduce_type or C_NAMES[bound.dtype_of(signature.outputs[0])]
            self._launch(bound, loops, config, stream, _words(width), identity=self.identity, reduce_type=reduce_type)
        return results[0] if len(results) == 1 else tuple(results)
