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
