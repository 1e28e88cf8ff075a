"""Makes a lesson's cases and compares results with them. This runs in the parent, so the answers never leave it."""

import operator
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gputui.course.driver.plan import UNWRITTEN, ArrayArgument, EntryCall
from gputui.course.format import Lesson
from gputui.course.format.entry import LAUNCH_KEYS, Entry, Size, size_in_words
from gputui.course.format.files import COURSE_FILE, damaged
from gputui.course.format.goals import ResultsGoal
from gputui.course.format.labels import label
from gputui.files.source import read_source
from gputui.profile.profile import Dim3

Values = NDArray[Any]


class LessonCase(NamedTuple):
    size: Size
    call: EntryCall
    expected: dict[str, Values]

    def first_difference(self, results: dict[str, bytes], goal: ResultsGoal) -> str:
        """Empty if all are right."""
        for name, expected in self.expected.items():
            actual = _like(expected, results[name])
            if len(wrong := np.flatnonzero(_differs(actual, expected, goal))):
                index = np.unravel_index(wrong[0], expected.shape)
                is_unwritten = actual.itemsize > 1 and not actual[index].tobytes().strip(UNWRITTEN)
                found = (
                    label("still holds its initial garbage")
                    if is_unwritten
                    else label("is {value!s}", value=actual[index])
                )
                return label(
                    "{element} {found}; expected {expected!s}. Wrong: {wrong:,} of {all:,}.",
                    element=f"{name}[{', '.join(map(str, index))}]",
                    found=found,
                    expected=expected[index],
                    wrong=len(wrong),
                    all=expected.size,
                )
        return ""

    def ignores_swap(self, other: "LessonCase", results: dict[str, bytes], goal: ResultsGoal) -> str:
        """Names a result that stayed right though the kernels were given `other`'s inputs."""
        for name, expected in self.expected.items():
            should_change = _differs(other.expected[name], expected, goal)
            changed = _differs(_like(expected, results[name]), expected, goal) & should_change
            if 2 * np.count_nonzero(changed) < np.count_nonzero(should_change):
                return name
        return ""

    def can_swap_with(self, other: "LessonCase") -> bool:
        mine, theirs = self.call.arrays, other.call.arrays
        return mine != theirs and all(array.shape == theirs[name].shape for name, array in mine.items())


def make_cases(lesson: Lesson, entry: Entry, sizes: list[Size], seed: int) -> list[LessonCase]:
    """Each case has a generator of its own, so adding a size changes no other. A repeated size gets new inputs."""
    path = lesson.file("cases.py")
    text = read_source(str(path), COURSE_FILE).text
    try:
        names: dict[str, Any] = {"__name__": "cases", "__file__": str(path)}
        exec(compile(text, str(path), "exec", dont_inherit=True), names)
        if not callable(maker := names.get("case")):
            raise ValueError("it must define case(size, random)")
        return [_make(maker, entry, size, [abs(seed), sizes[:at].count(size)]) for at, size in enumerate(sizes)]
    except (Exception, SystemExit) as error:
        lines = [each.lineno or 0 for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)]
        raise damaged(path, f"{type(error).__name__}: {error}", line=lines[-1] if lines else 0) from None


def _make(maker: Callable[..., Any], entry: Entry, size: Size, seed: list[int]) -> LessonCase:
    sides = [size] if isinstance(size, int) else list(size)
    given = maker(size if isinstance(size, int) else sides[:], np.random.default_rng([*seed, *sides]))
    needed = [each.name for each in entry.signature] + list(LAUNCH_KEYS[:2] if entry.kernel else ())
    if missing := [name for name in needed if not isinstance(given, dict) or name not in given]:
        raise ValueError(f"the dict that case returns at size {size_in_words(size)} lacks {', '.join(missing)}")
    arrays: dict[str, ArrayArgument] = {}
    scalars: dict[str, int | float] = {}
    expected: dict[str, Values] = {}
    for name, dtype, role in entry.signature:
        if role == "scalar":
            scalars[name] = int(np.int32(operator.index(given[name]))) if dtype == "int32" else float(given[name])
            continue
        if role == "inout" and not (isinstance(given[name], tuple) and len(given[name]) == 2):
            raise ValueError(f"{name} is inout, so case must give it as (initial, expected)")
        pair = given[name] if role == "inout" else (given[name], given[name])
        initial, final = (np.ascontiguousarray(each, dtype) for each in pair)
        if initial.shape != final.shape:
            raise ValueError(f"the initial and expected values of {name} differ in shape")
        arrays[name] = ArrayArgument(initial.shape, None if role == "out" else initial.tobytes())
        if role != "in":
            expected[name] = final
    launch = {key: given[key] for key in LAUNCH_KEYS if entry.kernel and key in given}
    grid, block = (_dim3(launch.get(key, 1)) for key in ("grid", "block"))
    call = EntryCall(arrays=arrays, scalars=scalars, grid=grid, block=block, shared=int(launch.get("shared", 0)))
    return LessonCase(size, call, expected)


def _dim3(value: Any) -> Dim3:
    x, y, z, *_ = *map(operator.index, np.atleast_1d(value)), 1, 1
    return x, y, z


def _like(expected: Values, data: bytes) -> Values:
    return np.frombuffer(data, expected.dtype).reshape(expected.shape)


def _differs(actual: Values, expected: Values, goal: ResultsGoal) -> NDArray[np.bool_]:
    """Whole numbers must be exact."""
    if expected.dtype.kind != "f":
        return np.asarray(actual != expected)
    with np.errstate(all="ignore"):
        return ~np.isclose(actual, expected, goal.rtol, goal.atol, equal_nan=True)
