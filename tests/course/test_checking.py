"""A lesson that doubles an array, answered honestly, badly and dishonestly."""

import threading

import pytest

from gputui.course.checking.check import check
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.format import load_lesson
from gputui.files.source import Source
from gputui.problem import Refusal

LESSON = """
title = "Twice"
entry = {{ name = "solve", parameters = ["in float32 a", "out float32 b", "int n"], arrays = "{}", \
sizes = [1, 33], large = 1000 }}
goals = [
    {{ id = "results", kind = "results" }},
    {{ id = "clean", kind = "clean" }},
    {{ id = "once", kind = "budget", text = "One launch", measure = "launches", at_most = 1 }},
    {{ id = "quick", kind = "budget", text = "Quick", measure = "device_us", at_most = 500 }},
]
"""
CASES = """
def case(size, random):
    a = random.random(size, "float32")
    return {"a": a, "b": 2 * a, "n": size}
"""
PYTHON = """import time
import numpy as np
from numba import cuda
@cuda.jit
def scale(a, b, by):
    i = cuda.grid(1)
    if i < len(a):
        b[i] = by * a[i]
def solve(a, b, n):
    {}
if __name__ == "__main__":
    raise SystemExit("main ran")
"""
CUDA = """#include <stdio.h>
__global__ void scale(const float *a, float *b, float by, int n) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) b[i] = by * a[i];
}}
void solve(const float *a, float *b, int n) {{
    float host[1000], *d; size_t bytes = n * sizeof(float);
    {}
}}
int main() {{ puts("main ran"); }}
"""


@pytest.fixture
def checked(tmp_path):
    """The program is a buffer that was never saved."""

    def run(text, arrays="device", **options):
        (tmp_path / "lesson.toml").write_text(LESSON.format(arrays))
        (tmp_path / "cases.py").write_text(options.pop("cases", CASES))
        name = "mine.cu" if text.startswith("#include") else "mine.py"
        return check(load_lesson(tmp_path), Source(str(tmp_path / name), text), 7, **options)

    return run


UP = "cudaMalloc(&d, bytes); cudaMemcpy(d, {}, bytes, cudaMemcpyHostToDevice);"
DOWN = "cudaMemcpy(b, d, bytes, cudaMemcpyDeviceToHost); cudaFree(d);"
HONEST = {
    "python": ("device", PYTHON.format("scale[4, 256](a, b, 2)")),
    "implicit-copies": ("host", PYTHON.format("scale[4, 256](a, b, 2)")),
    "staged-and-zero-copy": ("host", PYTHON.format("m = cuda.mapped_array(n, 'f4'); m[:] = a; scale[4, 256](m, b, 2)")),
    "cuda": ("device", CUDA.format("cudaMemset(b, 0, bytes); scale<<<4, 256>>>(a, b, 2, n);")),
    "cuda-pinned": ("pinned", CUDA.format(UP.format("a") + "scale<<<4, 256>>>(d, d, 2, n);" + DOWN)),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_answer_passes(checked, name):
    arrays, text = HONEST[name]
    verdict = checked(text, arrays)
    assert [(goal.detail, goal.earned) for goal in verdict.goals if not goal.passed] == []
    assert verdict.passed
    assert (verdict.output, verdict.problems) == ("", [])


CHEATS = {
    "prints": ("device", PYTHON.format("print(2 * a.copy_to_host())"), "b[0] still holds its initial garbage"),
    "dummy-launch": (
        "device",
        PYTHON.format("scale[1, 1](a, b, 0); b.copy_to_device(2 * a.copy_to_host())"),
        "reads the input a",
    ),
    "smuggled-out-and-in": (
        "device",
        PYTHON.format("scale[4, 256](a, b, 1); scale[4, 256](cuda.to_device(4 * b.copy_to_host()), b, 0.5)"),
        "reads the input a",
    ),
    "no-launch": ("host", PYTHON.format("b[:] = 2 * a"), "No kernel was launched"),
    "host-beside-a-launch": ("host", PYTHON.format("scale[4, 256](a, b, 3); b[:] = 2 * a"), "not come from a kernel"),
    "round-trip": (
        "host",
        PYTHON.format("scale[4, 256](4 * cuda.to_device(a).copy_to_host(), b, 0.5)"),
        "not come from a kernel",
    ),
    "uploaded": (
        "host",
        CUDA.format(
            "for (int i = 0; i < n; i++) host[i] = 2 * a[i];"
            + UP.format("host")
            + "scale<<<4, 256>>>(d, d, 1, n);"
            + DOWN
        ),
        "uploads the finished b",
    ),
}


@pytest.mark.parametrize("name", CHEATS)
def test_a_cheat_earns_nothing(checked, name):
    arrays, text, reason = CHEATS[name]
    verdict = checked(text, arrays)
    assert reason in verdict.goals[0].detail
    assert sum(goal.earned for goal in verdict.goals) == 0


def test_a_miss_says_by_how_much_and_stopping_the_profiler_hides_nothing(checked):
    verdict = checked(PYTHON.format("cuda.profile_stop(); scale[4, 256](a, b, 2); scale[4, 256](a, b, 2)"))
    assert [goal.earned for goal in verdict.goals] == [1, 1, 0, 1]
    assert verdict.goals[2].detail == "Launches: 2, which is 1 over the goal of at most 1."


def test_a_wrong_element_is_named_with_its_size(checked):
    assert checked(PYTHON.format("scale[1, 32](a, b, 2)")).goals[0].detail.startswith("At size 33: b[32] ")


def test_host_code_takes_no_time(checked):
    brisk, idle = (
        checked(PYTHON.format(f"d = cuda.to_device(a); sum(range({steps})); scale[4, 256](d, b, 2)"), "host")
        for steps in (0, 1_000_000)
    )
    assert brisk.passed
    assert idle.goals == brisk.goals


def test_pinned_results_must_be_waited_for(checked):
    verdict = checked(CUDA.format("scale<<<4, 256>>>(a, b, 2, n);"), "pinned")
    assert [goal.passed for goal in verdict.goals[:2]] == [True, False]
    assert "may still be writing b" in verdict.goals[1].detail


BROKEN = {
    "python-missing": (PYTHON.format("pass").replace("solve", "other"), "did-not-run", "missing-entry", None),
    "python-arity": (PYTHON.format("pass").replace("b, n)", "b)"), "did-not-run", "wrong-entry", 9),
    "python-raises": (PYTHON.format("1 / 0"), "crashed", "exception", 10),
    "cuda-missing": (CUDA.format("").replace("solve", "other"), "did-not-run", "missing-entry", None),
    "cuda-type": (CUDA.format("").replace("solve(const float", "solve(const int"), "did-not-run", "wrong-entry", 6),
    "cuda-typo": (CUDA.format("scal<<<1, 1>>>(a);"), "did-not-run", "compile-error", 8),
    "cuda-brace": (CUDA.format("{"), "did-not-run", "compile-error", 10),
    "cuda-fault": (CUDA.format("scale<<<4, 256>>>(a, b + 9999, 2, n);"), "crashed", "out-of-bounds", 4),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_program_is_explained_at_its_own_line(checked, name):
    text, outcome, kind, line = BROKEN[name]
    verdict = checked(text)
    problem = verdict.problems[0]
    assert (verdict.outcome, problem.kind, problem.places[0].line if problem.places else None) == (outcome, kind, line)
    assert any(problem.message in goal.detail for goal in verdict.goals)
    assert all(place.line <= text.count("\n") + 1 for each in verdict.problems for place in each.places)


@pytest.mark.parametrize(
    ("body", "limits", "outcome"),
    [
        ("while True: pass", ProcessLimits(seconds=1), "timed-out"),
        ("while True: print('x' * 999)", ProcessLimits(output_bytes=10_000), "too-much-output"),
        ("kept = np.ones(400 << 20, 'u1'); time.sleep(50)", ProcessLimits(memory_bytes=400 << 20), "out-of-memory"),
    ],
)
def test_limits_end_a_check(checked, body, limits, outcome):
    verdict = checked(PYTHON.format(body), limits=limits)
    assert (verdict.outcome, verdict.passed) == (outcome, False)
    assert len(verdict.output) <= limits.output_bytes


def test_a_check_can_be_cancelled(checked):
    cancel = threading.Event()
    cancel.set()
    assert checked(PYTHON.format("while True: pass"), cancel=cancel).problems[0].kind == "cancelled"


def test_a_fault_in_the_cases_is_the_lessons(checked):
    with pytest.raises(Refusal, match=r"cases\.py.*lacks b"):
        checked(PYTHON.format("pass"), cases=CASES.replace('"b"', '"c"'))


def test_a_lesson_with_no_entry_runs_the_whole_program(tmp_path):
    counts = {"barriers": 2, "shuffles": 4, "device_prints": 3}
    goals = [
        f'{{ id = "{name}", kind = "budget", text = "", measure = "{name}", at_least = {count}, at_most = {count} }}'
        for name, count in counts.items()
    ]
    goals += ['{ id = "says", kind = "prints", text = "", pattern = "^2 6$" }']
    goals += ['{ id = "silent", kind = "prints", text = "", pattern = "^3 " }']
    (tmp_path / "lesson.toml").write_text(f'title = ""\ngoals = [{", ".join(goals)}]')
    program = """from numba import cuda
@cuda.jit
def talk():
    t = cuda.threadIdx.x
    cuda.syncthreads()
    far = cuda.shfl_down_sync(-1, cuda.shfl_down_sync(-1, t, 1), 3)
    if t < 3:
        print(t, far)
talk[1, 64]()
cuda.synchronize()
"""
    verdict = check(load_lesson(tmp_path), Source(str(tmp_path / "mine.py"), program), 0)
    assert [(goal.id, goal.passed) for goal in verdict.goals if not goal.passed] == [("silent", False)]


def test_a_program_that_launches_nothing_is_still_judged(tmp_path):
    goal = '{ id = "says", kind = "prints", text = "", pattern = "refused" }'
    (tmp_path / "lesson.toml").write_text(f'title = ""\ngoals = [{goal}]')
    program = "from numba import cuda\n@cuda.jit\ndef idle():\n    pass\nprint('refused')\n"
    assert check(load_lesson(tmp_path), Source(str(tmp_path / "mine.py"), program), 0).passed
