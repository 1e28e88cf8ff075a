import json
import subprocess
import sys
import textwrap
import time
from typing import NamedTuple

import pytest


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests, such as the whole recorded corpus")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="needs --slow"))


@pytest.fixture(scope="session")
def gputui():
    """Runs the command, and returns the finished process with its streams as text."""

    def run(*words, stdin="", cwd=None, **options):
        command = [sys.executable, "-P", "-m", "gputui", *map(str, words)]
        return subprocess.run(
            command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8", timeout=600, **options
        )

    return run


@pytest.fixture
def write_program(tmp_path):
    """Saves a program, given as indented text, and returns its path."""

    def write(text, name="program.py"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def eventually():
    """Waits for a condition that another process brings about."""

    def wait(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)

    return wait


class Checked(NamedTuple):
    status: int
    printed: str
    findings: list[dict]
    """Errors and warnings. Notes, such as that clocks are modelled, are left out."""

    @property
    def errors(self):
        return [finding for finding in self.findings if finding["severity"] == "error"]


@pytest.fixture(scope="session")
def check_text(gputui, tmp_path_factory):
    """Saves a program under a name, and checks it."""

    def check(name, text):
        folder = tmp_path_factory.mktemp("check")
        program, report = folder / name, folder / "findings.json"
        program.write_text(text, encoding="utf-8")
        done = gputui("check", "--device", "h100", "--json", report, program)
        assert report.exists(), done.stderr
        findings = json.loads(report.read_text(encoding="utf-8"))["findings"]
        return Checked(done.returncode, done.stdout, [each for each in findings if each["severity"] != "note"])

    return check
