"""Takes each barrier and each bounds guard out of the sample kernels in turn. None of them is harmless to remove."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SAMPLES = sorted(path for path in (Path(__file__).parents[3] / "kernels").iterdir() if path.suffix in (".py", ".cu"))
REMOVALS = [
    # What to find, what takes its place, and the kind of finding that must follow.
    (r"cuda\.syncthreads\(\)", "pass", "race-shared"),
    (r"__syncthreads\(\)", "", "race-shared"),
    (r"\bif \w+ < [\w.]+:", "if True:", "out-of-bounds"),
    (r"\bif \(\w+ < \w+\)", "if (true)", "out-of-bounds"),
]


def mutants():
    for sample in SAMPLES:
        text = sample.read_text(encoding="utf-8")
        for pattern, replacement, kind in REMOVALS:
            for match in re.finditer(pattern, text):
                line = text.count("\n", 0, match.start()) + 1
                mutant = text[: match.start()] + replacement + text[match.end() :]
                yield pytest.param(sample.name, mutant, kind, id=f"{sample.name}:{line}")


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_an_untouched_sample_is_clean(check_text, sample):
    checked = check_text(sample.name, sample.read_text(encoding="utf-8"))
    assert (checked.status, checked.findings) == (0, [])


@pytest.mark.parametrize(("name", "mutant", "kind"), list(mutants()))
def test_a_removal_is_reported(check_text, name, mutant, kind):
    checked = check_text(name, mutant)
    assert kind in {error["kind"] for error in checked.errors}
    assert checked.status != 0
