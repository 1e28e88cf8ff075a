"""Runs on a real GPU: each program named, at its lesson's large size, between two launches of `mark`."""

import ctypes
import runpy
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numba import cuda

from gputui.course.checking.cases import make_cases
from gputui.course.format import load_lesson
from gputui.course.format.goals import ResultsGoal

REPEATS = 5


@cuda.jit
def mark():
    pass


def build(path):
    if path.suffix != ".cu":
        return None
    library = Path(tempfile.mkdtemp()) / "answer.so"
    source = library.with_suffix(".cu")
    source.write_text(f'#include "{path.resolve()}"\nvoid *entry = (void *)solve;\n')
    flags = ["-O2", "-arch=native", "-shared", "-Xcompiler", "-fPIC", "-lcublas"]
    subprocess.run(["nvcc", *flags, "-o", library, source], check=True)
    return library


def as_c(value):
    if isinstance(value, int | np.floating):
        return value if isinstance(value, int) else ctypes.c_float(value)
    return ctypes.c_void_p(value.__cuda_array_interface__["data"][0])


def solve_of(path, library):
    if not library:
        return runpy.run_path(str(path))["solve"]
    function = ctypes.CFUNCTYPE(None)(ctypes.c_void_p.in_dll(ctypes.CDLL(str(library)), "entry").value)
    return lambda *arguments: function(*map(as_c, arguments))


def argument(parameter, call):
    if not parameter.is_array:
        value = call.scalars[parameter.name]
        return value if isinstance(value, int) else np.float32(value)
    shape, data = call.arrays[parameter.name].shape, call.arrays[parameter.name].data
    values = np.frombuffer(data, parameter.dtype).reshape(shape) if data else np.zeros(shape, parameter.dtype)
    return cuda.to_device(values.copy())


def run(path, library):
    lesson, solve = load_lesson(path.parent), solve_of(path, library)
    (case,) = make_cases(lesson, lesson.entry, [lesson.entry.large], 0)
    goal = next(goal for goal in lesson.goals if isinstance(goal, ResultsGoal))
    for _ in range(REPEATS):
        arguments = {each.name: argument(each, case.call) for each in lesson.entry.signature}
        mark[1, 1]()
        solve(*arguments.values())
        cuda.synchronize()
        mark[1, 1]()
        results = {name: arguments[name].copy_to_host().tobytes() for name in case.expected}
        if difference := case.first_difference(results, goal):
            print(f"{path} is wrong: {difference}")


paths = list(map(Path, sys.argv[1:]))
with ThreadPoolExecutor() as pool:
    for path, library in list(zip(paths, pool.map(build, paths), strict=True)):
        run(path, library)
