import os
import textwrap

import pytest


@pytest.fixture
def shell(gputui, tmp_path):
    """Saves files, and runs a script beside them in `gputui shell`. The folder's name needs quoting."""
    if os.name == "nt":
        pytest.skip("the scripts are for sh")
    (folder := tmp_path / "it's 实验 $1").mkdir()

    def run(script, files=None, device="h100"):
        for name, text in (files or {}).items():
            (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
        return gputui("shell", "--device", device, "sh", "-ec", script, cwd=folder)

    run.folder = folder
    return run
