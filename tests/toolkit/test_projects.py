"""Each project's `run.sh` prints what it printed with NVIDIA's toolkit on an H100."""

import shutil
from pathlib import Path

import pytest


@pytest.mark.parametrize("project", sorted(Path(__file__).with_name("projects").iterdir()), ids=lambda path: path.name)
def test_a_project_builds_by_its_own_instructions(gputui, tmp_path, project):
    if not all(map(shutil.which, ("sh", "make", *["cmake"] * (project / "CMakeLists.txt").exists()))):
        pytest.skip("its build tool is not installed")
    done = gputui("shell", "--device", "h100", "sh", "run.sh", cwd=shutil.copytree(project, tmp_path / "a project"))
    assert done.stdout == (project / "stdout.txt").read_text(encoding="utf-8"), done.stderr
