"""Whose a file is goes by where its package really lies, never by a word in its path."""

import json

import numba
import pytest

from gputui.folders import KERNELS, PACKAGE
from gputui.ownership import owner_of


def test_the_owners_of_files(tmp_path):
    files = [PACKAGE / "limits.py", KERNELS / "transpose.py", numba.__file__, pytest.__file__, json.__file__]
    assert [owner_of(str(file)) for file in files] == ["gputui", "user", "compiler", "library", "python"]
    assert {owner_of(str(tmp_path / name / "a.py")) for name in ("ziglang", "site-packages", "gputui")} == {"user"}


def test_a_program_in_a_folder_named_like_the_compiler_keeps_its_lines(gputui, tmp_path):
    (folder := tmp_path / "ziglang").mkdir()
    (folder / "k.cuh").write_text("__global__ void k(int *a) {\n  a[1 << 28] = 1;\n}\n")
    (folder / "a.cu").write_text('#include "k.cuh"\nint main() {\n  int *a; cudaMalloc(&a, 4);\n  k<<<1, 1>>>(a);\n}\n')
    gputui("prof", "-o", folder / "p.json", folder / "a.cu")
    profile = json.loads((folder / "p.json").read_text())
    assert (profile["launches"][0]["place"]["line"], profile["findings"][0]["lines"]) == (4, [2])
