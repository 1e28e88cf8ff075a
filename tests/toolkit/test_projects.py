"""Each project's `run.sh` prints what it printed with NVIDIA's toolkit on an H100."""

import shutil
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("project", sorted(Path(__file__).with_name("projects").iterdir()), ids=lambda path: path.name)
def test_a_project_builds_by_its_own_instructions(gputui, tmp_path, project):
    if not all(map(shutil.which, ("sh", "make", *["cmake"] * (project / "CMakeLists.txt").exists()))):
        pytest.skip("its build tool is not installed")
    done = gputui("shell", "--device", "h100", "sh", "run.sh", cwd=shutil.copytree(project, tmp_path / "a project"))
    assert done.stdout == (project / "stdout.txt").read_text(encoding="utf-8"), done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ("make", "cmake"))), reason="There is no cmake.")
def test_a_library_that_we_lack_does_not_stop_the_rest_of_a_repository(gputui, tmp_path):
    (tmp_path / "a.cu").write_text("int main() {}", encoding="utf-8")
    lists = """cmake_minimum_required(VERSION 3.18)
project(samples LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(needy a.cu)
target_link_libraries(needy CUDA::nvrtc CUDA::cusparse CUDA::cusolver CUDA::nppisu CUDA::nvjpeg)
"""
    (tmp_path / "CMakeLists.txt").write_text(lists, encoding="utf-8")
    done = gputui("shell", "cmake", "-B", "build", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
