"""Our `numba.cuda` inside the test process, on a fresh runtime for each test."""

import importlib
import sys

import numba
import pytest

from gputui.device.catalog import load_device
from gputui.languages.python.host_api.library import array_kernels
from gputui.languages.python.host_api.session import session
from gputui.languages.python.importer import CudaImporter
from gputui.runtime.runtime import Runtime
from gputui.runtime.settings import Settings


class Silent:
    def progress(self, progress):
        pass

    def problem(self, problem):
        pass


@pytest.fixture
def runtime():
    session.begin(Runtime(Settings(device=load_device("h100")), Silent()), array_kernels)
    return session.runtime


@pytest.fixture
def cuda(runtime, monkeypatch):
    def cuda_modules():
        return [name for name in sys.modules if f"{name}.".startswith("numba.cuda.")]

    for name in cuda_modules():
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(sys, "meta_path", [CudaImporter(), *sys.meta_path])
    monkeypatch.setattr(numba, "cuda", None, raising=False)
    module = importlib.import_module("numba.cuda")
    monkeypatch.setattr(numba.config, "CUDA_LOW_OCCUPANCY_WARNINGS", 0)
    monkeypatch.setattr(numba.config, "CUDA_WARN_ON_IMPLICIT_COPY", 0)
    yield module
    for name in cuda_modules():
        del sys.modules[name]


@pytest.fixture
def copies(runtime):
    return lambda: [(copy.direction, copy.bytes, copy.pinned) for copy in runtime.profile(()).copies]


@pytest.fixture
def launches(runtime):
    return lambda: [(launch.kernel, launch.grid[0], launch.block[0]) for launch in runtime.profile(()).launches]
