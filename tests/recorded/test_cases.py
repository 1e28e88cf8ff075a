"""Small programs at CUDA's corners print what they printed on the H100, and no correct program fails its check."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def programs(*folders):
    paths = (path for folder in folders for path in sorted((HERE / folder).iterdir()))
    return [path for path in paths if path.suffix in (".py", ".cu")]


def recording(program):
    return json.loads(program.with_suffix(".json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("program", programs("cases"), ids=lambda path: path.name)
def test_it_prints_what_the_gpu_printed(gputui, program):
    done = gputui("run", "--timeout", 120, program)
    assert (done.returncode, done.stdout) == (0, recording(program)["stdout"]), done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("program", programs("cases", "python", "cuda", "modern"), ids=lambda path: path.name)
def test_the_checker_finds_the_labelled_bug_or_none(gputui, tmp_path, program):
    done, label = gputui("check", "--json", tmp_path / "found.json", program), recording(program)
    findings = json.loads((tmp_path / "found.json").read_text(encoding="utf-8"))["findings"]
    errors = [(each["kind"], each["lines"]) for each in findings if each["severity"] == "error"]
    assert errors == ([(label["kind"], label["lines"])] if "kind" in label else [])
    assert done.returncode == len(errors)
