"""Every name in our `numba.cuda`, and where it comes from. A source is imported when a program first asks for it."""

import difflib
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numba
from numba.core import errors, types

from gputui.kinds import Kind
from gputui.languages.python import kernel_api
from gputui.languages.python.compiler.extensions import LOWERING, TYPING
from gputui.languages.python.host_api.device import attributes
from gputui.languages.python.host_api.errors import explained, lacking

ROOT = "numba.cuda"

SOURCES: dict[str, dict[str, str]] = {
    "": {
        ".launching.jit": "jit",
        ".memory.allocation": "to_device device_array device_array_like as_cuda_array is_cuda_array",
        ".memory.host_arrays": "pinned_array pinned_array_like mapped_array mapped_array_like managed_array "
        "pinned mapped",
        ".memory.arrays": "from_cuda_array_interface",
        ".launching.arguments": "In Out InOut",
        ".streams": "stream default_stream legacy_default_stream per_thread_default_stream external_stream "
        "event event_elapsed_time",
        ".device.context": "current_context require_context select_device get_current_device synchronize close "
        "defer_cleanup profiling profile_start profile_stop MemoryInfo",
        ".device.discovery": "gpus runtime list_devices detect is_available cuda_error is_float16_supported "
        "is_bfloat16_supported is_fp8_supported",
        ".memory.pointers": "MemoryPointer",
        ".errors": "CudaSupportError KernelRuntimeError",
        ".library.reduction": "Reduce reduce",
        "numba": "config literal_unroll",
        "numba.core": "cgutils",
        "numba.cuda.cudadrv": "devicearray devices driver",
        "numba.cuda.kernels": "reduction",
    },
    "args": {".launching.arguments": "ArgHint In Out InOut wrap_arg"},
    "core": {"numba": "config"},
    "cudadrv": {},
    "cudadrv.devicearray": {
        ".memory.arrays": "DeviceNDArrayBase DeviceNDArray DeviceRecord auto_device from_array_like from_record_like",
        ".memory.host_arrays": "MappedNDArray ManagedNDArray",
        ".memory.allocation": "is_cuda_ndarray require_cuda_ndarray verify_cuda_ndarray_interface",
        ".memory.layout": "array_core is_contiguous errmsg_contiguous_buffer",
    },
    "cudadrv.devices": {".device.discovery": "gpus", ".device.context": "get_context require_context"},
    "cudadrv.driver": {
        ".errors": "CudaAPIError CudaDriverError CudaSupportError",
        ".streams": "Stream Event event_elapsed_time",
        ".device.discovery": "driver",
        ".device.context": "Device Context MemoryInfo",
        ".memory.pointers": "MemoryPointer device_pointer device_memory_size device_memset",
    },
    "cudadrv.error": {".errors": "CudaDriverError CudaRuntimeError CudaSupportError NvvmError"},
    "cudadrv.runtime": {".device.discovery": "runtime get_version"},
    "dispatcher": {".launching.dispatcher": "CUDADispatcher"},
    "errors": {".errors": "KernelRuntimeError"},
    "extending": {
        "numba.extending": "as_numba_type infer infer_getattr intrinsic is_jitted lower_builtin lower_cast "
        "lower_getattr lower_getattr_generic lower_setattr lower_setattr_generic make_attribute_wrapper models "
        "overload overload_attribute overload_classmethod overload_method register_jitable register_model "
        "type_callable typeof_impl"
    },
    "kernels": {},
    "kernels.reduction": {".library.reduction": "Reduce"},
    "kernels.transpose": {".library.array_kernels": "transpose"},
    "random": {
        "..kernel_api.random": "xoroshiro128p_dtype xoroshiro128p_type xoroshiro128p_next xoroshiro128p_jump "
        "xoroshiro128p_uniform_float32 xoroshiro128p_uniform_float64 xoroshiro128p_normal_float32 "
        "xoroshiro128p_normal_float64 init_xoroshiro128p_state init_xoroshiro128p_states_cpu",
        ".library.seeding": "create_xoroshiro128p_states init_xoroshiro128p_states",
    },
    "vectorizers": {".library.ufunc": "CUDAVectorize", ".library.gufunc": "CUDAGUFuncVectorize"},
}
"""For each submodule, its names by source. A source that starts with a dot is relative to `host_api`."""

LACKING = (
    "compile compile_all compile_for_current_device compile_ptx compile_ptx_for_current_device declare_device "
    "open_ipc_array set_memory_manager CUSource PTXSource Cubin Fatbin Archive Object LTOIR"
)
"""These can be imported, and say that gputui lacks them when they are called."""

ABSENT = ("bf16", "fp8", "nvvm", "simulator")
"""Parts of numba-cuda that gputui lacks whole, and which must not pass for misspellings."""


def _lack(name: str, *arguments: Any, **keywords: Any) -> None:
    raise lacking(f"cuda.{name}")


def _members(module: ModuleType) -> dict[str, Any]:
    return {name: value for name, value in vars(module).items() if not name.startswith("__")}


_VALUES: dict[str, dict[str, Any]] = {
    "": {
        **{name: getattr(types, name) for name in types.__all__},
        **{name: partial(_lack, name) for name in LACKING.split()},
        "vectorize": partial(numba.vectorize, target="cuda"),
        "guvectorize": partial(numba.guvectorize, target="cuda"),
        **kernel_api.NAMES,
    },
    "core.errors": _members(errors),
    "cudadecl": {
        "registry": TYPING,
        **{name: getattr(TYPING, name) for name in ("register", "register_attr", "register_global")},
    },
    "cudaimpl": {
        "registry": LOWERING,
        "lower_attr": LOWERING.lower_getattr,
        **{name: getattr(LOWERING, name) for name in dir(LOWERING) if name.startswith("lower")},
    },
    "cudadrv.enums": {f"CU_DEVICE_ATTRIBUTE_{name}": number for name, number in attributes.NUMBERS.items()},
    "types": _members(types),
    **{name: _members(group) for name, group in kernel_api.NAMES.items() if isinstance(group, ModuleType)},
}


def prepare() -> None:
    """Imports what nearly every program uses."""
    for name in ("jit", "to_device", "synchronize"):
        find(ROOT, name)


def has_module(module: str) -> bool:
    return _key(module) in SOURCES or _key(module) in _VALUES


def missing_module(module: str) -> Exception:
    return lacking(f"the module {module}")


def names_in(module: str) -> list[str]:
    sources = SOURCES.get(_key(module), {})
    return [*_VALUES.get(_key(module), ()), *(name for names in sources.values() for name in names.split())]


def find(module: str, name: str) -> Any:
    if name in (values := _VALUES.get(_key(module), {})):
        return values[name]
    for source, names in SOURCES.get(_key(module), {}).items():
        if name in names.split():
            return getattr(import_module(source, f"{__package__}.host_api"), name)
    if name in ABSENT:
        raise lacking(f"{module}.{name}", AttributeError)
    error = AttributeError(f"module {module!r} has no attribute {name!r}")
    if name.startswith("_"):
        raise error
    similar = difflib.get_close_matches(name, names_in(module), n=1, cutoff=0.75)
    advice = f"Did you mean {similar[0]}?" if similar else "Check its spelling. gputui help numba lists what runs here."
    raise explained(error, Kind.UNSUPPORTED, f"{module}.{name} does not exist, or gputui lacks it.", advice)


def _key(module: str) -> str:
    return module.removeprefix(ROOT).removeprefix(".")
