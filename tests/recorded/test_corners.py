"""Every PTX instruction, fragment layout, library routine and corner of CuPy gives what it gave on a GPU."""

import json
import os
from pathlib import Path

import pytest
from test_recorded_output import words_and_floats

PROGRAMS = sorted(Path(__file__).with_name("corners").glob("*.[cp][uy]"))
WITH_MISTAKES = ("child_launches.cu", "cufft_and_curand.cu", "cupy_kernels.py")


@pytest.mark.slow
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)
def test_it_prints_what_the_gpu_printed(gputui, program):
    done = gputui("run", program)
    words, floats = words_and_floats(done.stdout)
    recorded_words, recorded_floats = words_and_floats(program.with_suffix(".txt").read_text(encoding="utf-8"))
    assert "|".join(words).splitlines() == "|".join(recorded_words).splitlines(), done.stderr
    assert floats == pytest.approx(recorded_floats, rel=1.5e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    "program", [each for each in PROGRAMS if each.name not in WITH_MISTAKES], ids=lambda path: path.name
)
def test_the_checker_raises_no_alarm(gputui, tmp_path, program):
    gputui("check", "--json", tmp_path / "found.json", program, env=os.environ | {"NO_MISTAKES": "1"})
    findings = json.loads((tmp_path / "found.json").read_text(encoding="utf-8"))["findings"]
    assert [each["message"] for each in findings if each["severity"] == "error"] == []
