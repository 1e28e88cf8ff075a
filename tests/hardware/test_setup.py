"""Each thing that a real GPU needs has its own message when it is missing."""

import ctypes
import os
import sys
from types import SimpleNamespace

import pytest

from gputui.hardware import setup
from gputui.problem import Refusal

CARD = setup.InstalledGpu("A GPU", None, 12)


def refusal_of(find, *arguments):
    with pytest.raises(Refusal) as caught:
        find(*arguments)
    return caught.value.problem


def test_no_driver(monkeypatch):
    monkeypatch.setattr(setup, "DRIVER", "no-such-driver")
    assert refusal_of(setup.find_gpu).kind == "no-driver"
    assert not setup.has_driver()


@pytest.mark.parametrize(("status", "kind"), [(34, "no-driver"), (100, "no-gpu"), (803, "broken-driver")])
def test_a_driver_that_does_not_start(monkeypatch, status, kind):
    monkeypatch.setattr(ctypes, "CDLL", lambda name: SimpleNamespace(cuInit=lambda flags: status))
    assert refusal_of(setup.find_gpu).kind == kind


@pytest.fixture
def bare(monkeypatch, tmp_path):
    monkeypatch.setattr(setup, "_toolkits", lambda: [])
    monkeypatch.setattr(sys, "path", [str(tmp_path)])
    monkeypatch.setenv("PATH", str(tmp_path))


def test_no_nvcc_and_no_extra(bare):
    assert refusal_of(setup.find_nvcc).kind == "no-nvcc"
    assert "CUPTI, from the extra gpu" in refusal_of(setup.find_cupti, CARD).message
    assert "numba-cuda, from the extra gpu" in refusal_of(setup.require_numba_cuda).message


def test_cupti_must_be_no_newer_than_the_driver(bare, tmp_path):
    new, old = tmp_path / "nvidia/cu13/lib/libcupti.so.13", tmp_path / "nvidia/cuda_cupti/lib/libcupti.so.12"
    new.parent.mkdir(parents=True)
    new.touch()
    assert "runs only CUDA 12" in refusal_of(setup.find_cupti, CARD).message
    old.parent.mkdir(parents=True)
    old.touch()
    assert setup.find_cupti(CARD) == old


def test_a_numba_cuda_that_cannot_be_imported(monkeypatch, tmp_path):
    from gputui.files.source import Source
    from gputui.hardware.measuring import measure

    (tmp_path / "numba.py").write_text("raise AttributeError(\"module 'numpy' has no attribute 'row_stack'\")")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(setup, "find_gpu", lambda: CARD)
    monkeypatch.setattr(setup, "find_cupti", lambda card: "unused")
    monkeypatch.setattr(setup, "require_numba_cuda", lambda: None)
    problem = refusal_of(measure, Source("a.py", ""))
    assert problem.kind == "mismatched-packages"
    assert "row_stack" in problem.message


@pytest.mark.parametrize("words", [["run"], ["prof"], ["prof", "--compare"]])
def test_without_a_gpu_nothing_runs(gputui, write_program, words):
    done = gputui(*words, "--gpu", write_program("print('ran')"), env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert (done.returncode, done.stdout) == (2, "")
    assert "NVIDIA's driver" in done.stderr
    assert "abruptly" not in done.stderr


@pytest.mark.parametrize(
    "option", ["--metrics ipc", "--events all", "--print-source", "--sample", "--sync block", "--device t4"]
)
def test_what_needs_a_model_is_refused_by_name(gputui, option):
    done = gputui("prof", "--gpu", *option.split(), "a.py")
    assert done.returncode == 2
    assert f"{option.split()[0]} needs a modelled device" in done.stderr
