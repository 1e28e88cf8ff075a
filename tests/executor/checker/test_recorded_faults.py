"""The planted bugs that ran on hardware are found, and their repaired twins are clean."""

import json
import tomllib
from pathlib import Path

import pytest

RECORDED = Path(__file__).with_name("recorded")
REPAIRS = tomllib.loads((RECORDED / "repairs.toml").read_text(encoding="utf-8"))
QUICK = {"matvec_accumulate.py", "c_squares.cu"}
PROGRAMS = [
    pytest.param(path, id=path.name, marks=() if path.name in QUICK else pytest.mark.slow)
    for path in sorted([*RECORDED.glob("*.py"), *RECORDED.glob("*.cu")])
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_bug_is_found_at_its_lines(check_text, program):
    label = json.loads(program.with_suffix(".json").read_text(encoding="utf-8"))
    checked = check_text(program.name, program.read_text(encoding="utf-8"))
    wanted = set(label["lines"])
    named = [set(error["lines"]) for error in checked.errors if error["kind"] == label["kind"]]
    assert any(wanted <= lines and len(lines - wanted) <= 2 for lines in named), checked.findings
    assert checked.status != 0


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_repaired_twin_is_clean(check_text, program):
    text, repair = program.read_text(encoding="utf-8"), REPAIRS[program.name]
    for old, new in zip(repair[::2], repair[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    checked = check_text(program.name, text)
    assert (checked.status, checked.findings) == (0, [])
