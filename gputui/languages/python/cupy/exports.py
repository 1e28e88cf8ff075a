"""Every name in our `cupy` and `cupyx`."""

import difflib
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from gputui.kinds import Kind
from gputui.languages.python.cupy import (
    calls,
    copying,
    creation,
    devices,
    indexing,
    memory,
    methods,
    profiler,
    random,
    streams,
)
from gputui.languages.python.cupy.array import ndarray
from gputui.languages.python.cupy.functions import FFT, FUNCTIONS, LINALG
from gputui.languages.python.cupy.kernels.generated import ElementwiseKernel, ReductionKernel
from gputui.languages.python.cupy.kernels.raw import RawKernel, RawModule
from gputui.languages.python.cupy.ufuncs import UFUNCS, fuse, ufunc
from gputui.languages.python.host_api.errors import explained
from gputui.languages.python.host_api.session import session

VERSION = "14.2.0"
"""The release whose behaviour was recorded."""
NUMPYS_OWN = (
    "bool bool_ int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128 byte "
    "ubyte short ushort intc uintc int_ uint long ulong longlong ulonglong intp uintp half single double csingle "
    "cdouble generic number integer signedinteger unsignedinteger inexact floating complexfloating dtype finfo iinfo "
    "pi e euler_gamma inf nan newaxis s_ index_exp ndindex isscalar issubdtype isdtype promote_types broadcast_shapes "
    "set_printoptions get_printoptions printoptions binary_repr exceptions"
)
ABOUT_ARRAYS = "shape ndim size result_type can_cast iscomplexobj isrealobj isfortran shares_memory may_share_memory"
"""These look at no values."""
ON_HOST_COPIES = "save savez savez_compressed savetxt array_repr array_str array2string"
ASSERTIONS = "assert_allclose assert_array_equal assert_array_almost_equal assert_array_less"


def _of(module: ModuleType, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


def _through(convert: Callable[[ndarray], Any], functions: dict[str, Any]) -> dict[str, Any]:
    def converted(value: Any) -> Any:
        return convert(value) if isinstance(value, ndarray) else value

    def call(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return function(*map(converted, arguments), **{key: converted(value) for key, value in options.items()})

    return {name: partial(call, function) for name, function in functions.items()}


class _Grid:
    """`mgrid` and its kin."""

    def __init__(self, numpys: Any) -> None:
        self._numpys = numpys

    def __getitem__(self, key: Any) -> Any:
        made = self._numpys[tuple(map(copying.asnumpy, key)) if self._numpys in (np.r_, np.c_) else key]
        return tuple(map(copying.asarray, made)) if isinstance(made, tuple | list) else copying.asarray(made)


def get_array_module(*arrays: Any) -> ModuleType:
    return sys.modules["cupy"] if any(isinstance(each, ndarray) for each in arrays) else np


def show_config() -> None:
    print(f"gputui's stand-in for CuPy {VERSION}, on a modelled {session.runtime.device.name}")


ARRAY_FUNCTIONS: dict[str, Any] = {
    **FUNCTIONS,
    **_of(copying, "array asarray ascontiguousarray asfortranarray astype copy copyto"),
    **_of(creation, "empty empty_like zeros zeros_like ones ones_like full full_like"),
    **_through(lambda array: array._values, _of(np, ABOUT_ARRAYS)),
    "take": indexing.take,
}
MODULES: dict[str, dict[str, Any]] = {
    "cupy": {
        **UFUNCS,
        **ARRAY_FUNCTIONS,
        **_of(np, NUMPYS_OWN),
        **_through(copying.get, _of(np, ON_HOST_COPIES)),
        **_of(memory, "get_default_memory_pool get_default_pinned_memory_pool"),
        **{name: _Grid(getattr(np, name)) for name in ("mgrid", "ogrid", "r_", "c_")},
        **{each.__name__: each for each in (ndarray, ufunc, fuse, get_array_module, show_config, copying.asnumpy)},
        **{each.__name__: each for each in (RawKernel, RawModule, ElementwiseKernel, ReductionKernel)},
        "asanyarray": copying.asarray,
        "float_": np.float64,
        "is_available": devices.is_available,
        "__version__": VERSION,
    },
    "cupy.linalg": {**LINALG, "LinAlgError": np.linalg.LinAlgError},
    "cupy.fft": FFT,
    "cupy.random": random.NAMES,
    "cupy.testing": _through(copying.get, _of(np.testing, ASSERTIONS)),
    "cupy.cuda": {
        **_of(devices, "Device is_available"),
        **_of(streams, "Stream ExternalStream Event get_current_stream get_elapsed_time"),
        **_of(memory, "MemoryPointer MemoryPool PinnedMemoryPool alloc alloc_pinned_memory"),
        **_of(memory, "get_allocator set_allocator using_allocator set_pinned_memory_allocator"),
        "get_device_id": devices.getDevice,
    },
    "cupy.cuda.compiler": _of(calls, "CompileException"),
    "cupy.cuda.device": _of(devices, "Device"),
    "cupy.cuda.driver": _of(calls, "CUDADriverError"),
    "cupy.cuda.memory": _of(memory, "MemoryPointer MemoryPool OutOfMemoryError alloc set_allocator"),
    "cupy.cuda.nvtx": dict.fromkeys(("RangePush", "RangePop", "Mark"), profiler.mark),
    "cupy.cuda.profiler": _of(profiler, "start stop"),
    "cupy.cuda.runtime": {
        **_of(devices, "getDevice setDevice getDeviceCount getDeviceProperties deviceSynchronize memGetInfo"),
        **dict.fromkeys(("runtimeGetVersion", "driverGetVersion"), devices.runtimeGetVersion),
        **_of(calls, "CUDARuntimeError"),
        "is_hip": False,
    },
    "cupy.cuda.stream": _of(streams, "Stream Event get_current_stream get_elapsed_time"),
    "cupyx": {
        **dict.fromkeys(("empty_pinned", "zeros_pinned"), creation.empty_pinned),
        **dict.fromkeys(("empty_like_pinned", "zeros_like_pinned"), creation.empty_like_pinned),
        "scatter_add": UFUNCS["add"].at,
    },
    "cupyx.profiler": _of(profiler, "benchmark profile time_range"),
    "cupyx.scipy": {"get_array_module": get_array_module},
    "cupyx.scipy.fft": FFT,
}
methods.install(ARRAY_FUNCTIONS)


def has_module(module: str) -> bool:
    return module in MODULES


def names_in(module: str) -> list[str]:
    return list(MODULES[module])


def missing_module(module: str) -> Exception:
    return calls.lacking(f"the module {module}")


def find(module: str, name: str) -> Any:
    if name in MODULES[module]:
        return MODULES[module][name]
    error = AttributeError(f"module {module!r} has no attribute {name!r}")
    if name.startswith("_"):
        raise error
    is_numpys = hasattr(sys.modules.get(module.replace("cupy", "numpy")), name)
    similar = [] if is_numpys else difflib.get_close_matches(name, MODULES[module], n=1, cutoff=0.8)
    message = f"gputui's CuPy lacks {module}.{name}." if not similar else f"{module}.{name} does not exist."
    advice = f"Did you mean {similar[0]}?" if similar else "gputui help cupy lists what runs here."
    raise explained(error, Kind.UNSUPPORTED, message, advice)
