import json

import pytest

from gputui.problem import Refusal
from gputui.worker.program import open_program

NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["print(1)"]}], "nbformat": 4}, indent=1)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("lab.py", NOTEBOOK, "is a notebook"),
        ("lab.cu", NOTEBOOK, "is a notebook"),
        ("lab.ipynb.txt", NOTEBOOK, "is a notebook"),
        ("kernel.cuh", "", "is a header"),
        ("a.exe", "MZ\x90\0\3\0\0\0" + "program" * 9, "binary"),
        ("notes.md", "", "not a kind of file"),
    ],
    ids=lambda value: value[:14],
)
def test_what_is_not_a_program_is_named(tmp_path, name, content, words):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(Refusal, match=words):
        open_program(str(tmp_path / name))


def test_a_program_that_writes_a_notebook_is_a_program(write_program):
    assert open_program(str(write_program(f"notebook = {NOTEBOOK}"))).text.startswith("notebook")
