import json
import random

import pytest

from gputui.files.notebook import read_notebook
from gputui.problem import Refusal

RACE = """from numba import cuda
import numpy as np

@cuda.jit
def count(total):
    total[0] += 1"""
CUDA = """#include <cstdio>
__global__ void fill(int* v) { v[INDEX] = threadIdx.x; }
int main() { int* v; cudaMalloc(&v, 256); fill<<<1, 64>>>(v); cudaFree(v); printf("filled\\n"); }"""


def text_of(*cells, **fields):
    code = [
        cell if isinstance(cell, dict) else {"cell_type": "code", "source": cell.splitlines(True), "outputs": []}
        for cell in cells
    ]
    return json.dumps({"cells": code, "metadata": {}, "nbformat": 4} | fields, indent=1, ensure_ascii=False)


@pytest.fixture
def notebook(gputui, tmp_path):
    def run(words, *cells):
        (tmp_path / "lab 1").mkdir(exist_ok=True)
        (path := tmp_path / "lab 1" / "lab.ipynb").write_text(text_of(*cells), encoding="utf-8")
        done = gputui(*words.split(), "lab 1/lab.ipynb", cwd=tmp_path)
        assert path.read_text(encoding="utf-8") == text_of(*cells)
        return done

    return run


def test_magics_and_shell_lines_reach_our_gpu(notebook):
    done = notebook(
        "run --device t4",
        {"cell_type": "markdown", "source": "# Lab"},
        "%load_ext gputui\n%load_ext nvcc4jupyter\n!pip install nothing-at-all\n%pip install nor-this\n6 * 7",
        "%%writefile a.cu\n" + CUDA.replace("INDEX", "threadIdx.x"),
        "name = 'a.out'\n!nvcc a.cu && ./{name}\n!nvprof ./a.out",
        "%%writefile x.py\nimport cupy\nprint(cupy.cuda.Device().compute_capability)",
        "lines = !python x.py\nlines",
        '%%cuda -c "-O2 -DINDEX=threadIdx.x"\n' + CUDA,
    )
    assert done.stdout.splitlines() == ["42", "Writing a.cu", "filled", "filled", "Writing x.py", "['75']", "filled"]
    assert done.returncode == 0 and done.stderr.count("[skipped-install]") == 2 and "fill(int*)" in done.stderr


def test_prof_takes_in_every_kind_of_cell_and_names_their_lines(notebook, tmp_path):
    cells = "\n\n" + RACE, "count[1, 1](np.zeros(1))", "%%cu\n" + CUDA.replace("INDEX", "threadIdx.x")
    program = "%%writefile b.cu\n" + CUDA.replace("INDEX", "0")
    done = notebook("prof --print-source --json out.json", *cells, program, "!nvcc b.cu -o b && ./b")
    launches = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))["launches"]
    places = [(each["place"]["file"].rpartition("/")[2], each["place"]["line"]) for each in launches]
    assert places == [("lab.ipynb:cell 2", 1), ("lab.ipynb:cell 3.cu", 4), ("b.cu", 3)], done.stderr
    assert sorted(each["start"] for each in launches) == [each["start"] for each in launches]
    assert "8      total[0] += 1" in done.stderr


def test_check_finds_bugs_in_every_kind_of_cell(notebook):
    program = "%%writefile b.cu\n" + CUDA.replace("INDEX", "threadIdx.x + 1")
    cells = RACE, "count[1, 64](np.zeros(1))", "%%cuda\n" + CUDA.replace("INDEX", "0"), program, "!nvcc b.cu -run"
    done = notebook("check", *cells)
    for place in ("lab.ipynb:cell 1:6: error", "lab.ipynb:cell 3.cu:3: ", "b.cu:2: error"):
        assert done.stderr.count(place) == 1, done.stderr
    assert done.returncode == 1


def test_a_failing_cell_shows_its_own_traceback_and_stops_the_rest(notebook):
    cells = "def f():\n    return 1 / 0", "print('before')\n%time f()", "print('after')"
    done = notebook("run", *cells)
    assert done.returncode == 1 and done.stdout.startswith("before\n") and "after" not in done.stdout
    assert 'cell 2", line 2' in done.stderr and 'cell 1", line 2' in done.stderr and "return 1 / 0" in done.stderr
    assert "IPython" not in done.stderr and "gputui/" not in done.stderr and "Cell 2 of 3 failed" in done.stderr
    done = notebook("run --keep-going", *cells)
    assert done.returncode == 1 and done.stdout.endswith("after\n") and "1 of 3 cells failed: 2." in done.stderr


def test_a_cell_may_be_meant_to_fail(notebook):
    expected = {"cell_type": "code", "source": "1 / 0", "metadata": {"tags": ["raises-exception"]}}
    done = notebook("run", expected, "print('after')")
    assert (done.returncode, done.stdout) == (0, "after\n")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("x = 1\nif x", "lab.ipynb:cell 1:2: error: SyntaxError"),
        ("%nonesuch", "Line magic function `%nonesuch` not found"),
        ("%%cuda\nint main() { return nope; }", "lab.ipynb:cell 1.cu:2: error: Use of undeclared identifier 'nope'"),
        ("%%cuda --fast\nint main() {}", "%%cuda: unrecognized arguments: --fast"),
    ],
)
def test_a_cell_that_cannot_run_says_why(notebook, cell, expected):
    done = notebook("run", cell)
    assert done.returncode == 1 and expected in done.stderr and "IPython/" not in done.stderr, done.stderr


def test_timeit_reads_the_virtual_clock_and_sees_a_full_queue(notebook):
    done = notebook(
        "run",
        "import cupy as cp\na = cp.ones(1 << 24, cp.float32)\na += 1",
        "long = %timeit -q -o a.__iadd__(1)\nshort = %timeit -q -o -n 2 -r 1 cp.cuda.Stream.null.ptr",
        "print(long.best, short.loops)",
    )
    seconds, loops = done.stdout.split()
    assert 60e-6 < float(seconds) < 120e-6 and loops == "2"  # An H100 takes 80 us to start that many blocks.
    assert "[fewer-repeats]" in done.stderr


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "is empty"),
        (text_of("print(1)")[:60], "is cut short"),
        ("<!DOCTYPE html><html>", "is a web page"),
        ("{\n<<<<<<< HEAD\n}", "merge conflict"),
        ("[1]", "is JSON, but not a notebook"),
        ("[" * 100_000, "not a notebook"),
        (text_of({"cell_type": "code", "source": 3}), r"cells\[0\].source"),
        (text_of(nbformat=3), "of format 3"),
        (text_of(metadata={"kernelspec": {"language": "julia"}}), "in julia"),
        (text_of("#" * (9 << 20)), "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_notebook_names_its_fault(tmp_path, text, fault):
    (tmp_path / "lab.ipynb").write_text(text, encoding="utf-8")
    with pytest.raises(Refusal, match=fault):
        read_notebook(str(tmp_path / "lab.ipynb"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_however_it_was_saved_it_has_the_same_cells(tmp_path, encoding):
    (tmp_path / "lab.ipynb").write_text(text_of("a = '波'\r\nb = 2", " "), encoding=encoding, newline="\r\n")
    assert [cell.text for cell in read_notebook(str(tmp_path / "lab.ipynb")).cells] == ["a = '波'\nb = 2"]


def test_any_damage_is_read_or_refused(tmp_path):
    chance, whole, outcomes = random.Random(0), text_of("a = 1", metadata={"kernelspec": {"language": "python"}}), set()
    for _ in range(500):
        start = chance.randrange(len(whole))
        scrap = chance.choice(["", "1", "[]", "null", '"', "{}", "\0"])
        (tmp_path / "lab.ipynb").write_text(whole[:start] + scrap + whole[start + chance.randrange(9) :], "utf-8")
        try:
            outcomes.add(type(read_notebook(str(tmp_path / "lab.ipynb")).text))
        except Refusal:
            outcomes.add(Refusal)
    assert outcomes == {str, Refusal}
