"""Every kind of bug inside a kernel, and the correct patterns that resemble them. README.md explains the marks."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

PROGRAMS = Path(__file__).with_name("programs")
KERNEL = re.compile(r"(?:def|__global__ void) (\w+)")
MARK = re.compile(r"(BUG|WARNING): ([\w-]+)")
FIX = re.compile(r"^( *).*FIX: (.*)$", re.MULTILINE)
SEVERITIES = {"BUG": "error", "WARNING": "warning"}
FAULTY = ("faulty.py", "faulty.cu")


class Planted(NamedTuple):
    program: str
    kernel: str
    body: range
    severity: str
    kind: str
    lines: set[int]


def text_of(name):
    return (PROGRAMS / name).read_text(encoding="utf-8")


def planted_in(program):
    lines = dict(enumerate(text_of(program).splitlines(), 1))
    starts = {number: match[1] for number, line in lines.items() if (match := KERNEL.match(line))}
    for start, kernel in starts.items():
        body = range(start, min((other for other in starts if other > start), default=len(lines)))
        if marks := {number: match for number in body if (match := MARK.search(lines[number]))}:
            mark, kind = marks[min(marks)].groups()
            yield Planted(program, kernel, body, SEVERITIES[mark], kind, set(marks))


@pytest.fixture(scope="module")
def checked_once(check_text):
    return cache(lambda name: check_text(name, text_of(name)))


@pytest.mark.parametrize(
    "bug", [bug for name in FAULTY for bug in planted_in(name)], ids=lambda bug: f"{bug.program}-{bug.kernel}"
)
def test_a_kernels_bug_is_found_and_nothing_else(checked_once, bug):
    found = [each for each in checked_once(bug.program).findings if each["lines"] and each["lines"][0] in bug.body]
    assert {(each["severity"], each["kind"]) for each in found} == {(bug.severity, bug.kind)}, found
    named = [set(each["lines"]) for each in found]
    assert any(bug.lines <= lines and len(lines - bug.lines) <= 2 for lines in named), found


@pytest.mark.parametrize("name", FAULTY)
def test_the_run_goes_on_past_every_bug(checked_once, name):
    assert checked_once(name).printed == "finished\n"
    assert checked_once(name).status != 0


@pytest.mark.parametrize("name", FAULTY)
def test_the_repaired_twins_are_clean(check_text, name):
    assert check_text(name, FIX.sub(r"\1\2", text_of(name))) == (0, "finished\n", [])


@pytest.mark.parametrize("name", ["correct.py", "correct.cu"])
def test_correct_patterns_raise_no_error(checked_once, name):
    checked = checked_once(name)
    assert (checked.status, checked.printed, checked.errors) == (0, "finished\n", [])


def test_python_names_the_array_the_index_and_the_shape(checked_once):
    lines = enumerate(text_of("indexing.py").splitlines(), 1)
    wanted = {number: line.partition("  # ")[2] for number, line in lines if "  # " in line}
    checked = checked_once("indexing.py")
    assert checked.printed == "finished\n"
    assert sorted((each["kind"], each["lines"]) for each in checked.errors) == [("out-of-bounds", [n]) for n in wanted]
    for error in checked.errors:
        assert wanted[error["lines"][0]] in error["message"]


@pytest.mark.parametrize("name", ["races.py", "races.cu"])
def test_each_race_gets_the_remedy_of_its_shape_and_that_cures_it(checked_once, check_text, name):
    wanted, kernel = {}, None
    for line in text_of(name).splitlines():
        kernel = match[1] if (match := KERNEL.match(line)) else kernel
        for remedy in re.findall(r"REMEDY: (.*) FIX:", line):
            wanted.setdefault(kernel, []).append(remedy)
    errors = checked_once(name).errors
    given = {
        kernel: " ".join(each["advice"] for each in errors if f"In {kernel}," in each["message"]) for kernel in wanted
    }
    assert {
        kernel: given[kernel] for kernel in wanted if not all(each in given[kernel] for each in wanted[kernel])
    } == {}
    assert check_text(name, FIX.sub(r"\1\2", text_of(name))) == (0, "finished\n", [])


def test_elements_are_named_as_the_language_would(checked_once):
    said = [" ".join(each["message"] for each in checked_once(name).errors) for name in ("races.py", "races.cu")]
    assert re.search(r"tile\[\d, \d\]", said[0]) and "b[2, 5]" in said[0]
    assert re.search(r"tile\[\d\]\[\d\]", said[1])


OVERRUNS = {
    "a[blockIdx.x * 32 + threadIdx.x] = 1;": "rounded up",
    "a[int(threadIdx.x) - 1] = 1;": "negative",
    "a[threadIdx.x - 1] = 1;": "unsigned",
    "if (threadIdx.x + blockIdx.x == 0) for (int i = 0; i <= 50; i++) a[i] = 1;": "one too high",
    "if (threadIdx.x + blockIdx.x == 0) for (int i = 0; i < 200; i++) a[i] = 1;": "sizeof",
    "extern __shared__ int s[]; s[threadIdx.x] = 1;": "dynamic shared memory its size",
    "__shared__ int s[8][2]; s[threadIdx.x / 2][threadIdx.x % 2] = 1;": "more threads than",
    "if (blockIdx.x == 0) a[threadIdx.x * 3] = 1;": "reaches 93",
    "int *p = new int[4]; p[4] = 1; delete[] p;": "size given to malloc or new",
    "int *p = (int *)malloc(16); free(p); *p = 1;": "after its last use",
}


def test_an_overrun_is_explained_by_what_its_index_did(check_text):
    kernels = "".join(f"__global__ void k{n}(int *a) {{ {body} }}\n" for n, body in enumerate(OVERRUNS))
    launches = "".join(f"k{n}<<<2, 32, 32>>>(a);" for n in range(len(OVERRUNS)))
    errors = check_text(
        "a.cu", f"{kernels}int main() {{ int *a; cudaMalloc(&a, 200); {launches} cudaFree(a); }}"
    ).errors
    advice = {each["lines"][0]: each["advice"] for each in errors if each["kind"] == "out-of-bounds"}
    assert {line: advice[line] for line, words in enumerate(OVERRUNS.values(), 1) if words not in advice[line]} == {}
