"""A worker's front end that imports a Python file and calls its entry."""

import inspect
import warnings
from types import ModuleType
from typing import Any

import numpy as np
from msgspec.structs import replace
from numba.core.errors import NumbaPerformanceWarning

from gputui.course.driver.buffers import Buffer
from gputui.course.driver.harness import TestHarness, entry_problem
from gputui.course.format.entry import Entry
from gputui.files.source import Source
from gputui.languages.python import program
from gputui.languages.python.host_api.memory.arrays import DeviceNDArray
from gputui.languages.python.host_api.memory.pointers import MemoryPointer
from gputui.problem import Place, Refusal
from gputui.runtime.runtime import Runtime

warm_up = program.warm_up
SCALARS = {"int32": int, "float32": np.float32, "float64": float}


def run_program(source: Source, arguments: list[str], runtime: Runtime) -> int:
    harness = TestHarness(arguments[0], runtime)
    return program.run_program(source, [], runtime, lambda module: _drive(module, harness))


def _drive(module: ModuleType, harness: TestHarness) -> None:
    from numba import cuda  # Ours, now that the program is running.

    entry = harness.entry
    function = _find(module, entry)
    warnings.simplefilter("ignore", NumbaPerformanceWarning)  # The small sizes are the lesson's choice.
    while call := harness.begin():
        values = [
            _array(harness.buffers[each.name], entry) if each.is_array else SCALARS[each.dtype](call.scalars[each.name])
            for each in entry.signature
        ]
        (function[call.grid, call.block, 0, call.shared] if entry.kernel else function)(*values)
        harness.returned()
        cuda.synchronize()
        harness.collect()


def _find(module: ModuleType, entry: Entry) -> Any:
    found = vars(module).get(entry.name)
    is_kernel = hasattr(found, "forall")
    plain = getattr(found, "py_func", found)
    if callable(plain) and is_kernel == entry.kernel and _takes(plain, len(entry.parameters)):
        return found
    problem = entry_problem(entry, entry.declaration("python"), found is None)
    code = getattr(plain, "__code__", None)
    raise Refusal(replace(problem, places=(Place(code.co_filename, code.co_firstlineno),) if code else ()))


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def _array(buffer: Buffer, entry: Entry) -> Any:
    array = buffer.data.view(buffer.parameter.dtype).reshape(buffer.shape)
    if entry.arrays != "device":
        return array
    return DeviceNDArray(array.shape, array.strides, array.dtype, gpu_data=MemoryPointer(buffer.address, array.nbytes))
