"""Builds the source archive, a wheel from that, and installs the wheel far from the checkout. No network is used."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
SHIPPED = {"gputui": "gputui", "kernels": "gputui/kernels", "lessons": "gputui/lessons", "docs": "gputui/docs"}
JUNK = ("gputui/__pycache__/x.pyc", "lessons/hello/__pycache__/x.pyc", "kernels/.DS_Store")


def call(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=600)


def build(target, project):
    done = call(sys.executable, "-m", "hatchling", "build", "--target", target, cwd=project)
    assert done.returncode == 0, done.stderr
    [built] = (project / "dist").iterdir()
    return built


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    copy = tmp_path_factory.mktemp("project")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    for name in JUNK:
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).touch()
    return copy


@pytest.fixture(scope="module")
def wheel(project, tmp_path_factory):
    unpacked = tmp_path_factory.mktemp("unpacked")
    shutil.unpack_archive(build("sdist", project), unpacked)
    return build("wheel", next(unpacked.iterdir()))


def install(wheel, folder, without=()):
    """An environment that borrows this one's libraries, and has no link to the checkout. Gives command and package."""
    if sys.platform == "win32":
        pytest.skip("borrowing needs symbolic links")
    venv.create(folder, symlinks=True)
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    for library in Path(sysconfig.get_path("platlib")).iterdir():
        if not any(name in library.name for name in ("gputui", ".pth", "__pycache__", *without)):
            Path(paths["platlib"], library.name).symlink_to(library)
    done = call(shutil.which("python", path=paths["scripts"]), "-m", "pip", "install", "--no-index", wheel, cwd=folder)
    assert done.returncode == 0, done.stderr
    return shutil.which("gputui", path=paths["scripts"]), Path(paths["purelib"], "gputui")


def test_the_wheel_holds_every_file_and_no_junk(project, wheel):
    files = {
        f"{inside}/{file.relative_to(project / name).as_posix()}"
        for name, inside in SHIPPED.items()
        for file in (project / name).rglob("*")
        if file.is_file() and file.relative_to(project).as_posix() not in JUNK
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == files


def test_without_extras_it_profiles_python_checks_a_lesson_and_asks_for_the_compiler(wheel, tmp_path):
    gputui, package = install(wheel, tmp_path / "an environment", without=["ziglang"])
    profiled = call(gputui, "prof", package / "kernels" / "vector_add.py", cwd=tmp_path)
    assert (profiled.returncode, "GPU activities" in profiled.stderr) == (0, True), profiled.stderr

    shutil.copy(package / "lessons" / "hello" / "solution.py", tmp_path / "hello.py")
    checked = call(gputui, "learn", "hello", "--check", "--work", tmp_path, cwd=tmp_path)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert str(package / "lessons") in checked.stdout

    assert call(gputui, "help", "numba", cwd=tmp_path).stdout.startswith("# Numba")

    refused = call(gputui, "prof", package / "kernels" / "vector_add.cu", cwd=tmp_path)
    assert (refused.returncode > 0, "gputui[cuda-c]" in refused.stderr) == (True, True), refused.stderr


def test_with_its_extra_it_profiles_cuda_c(wheel, tmp_path):
    gputui, package = install(wheel, tmp_path / "an environment")
    profiled = call(gputui, "prof", package / "kernels" / "vector_add.cu", cwd=tmp_path)
    assert (profiled.returncode, "GPU activities" in profiled.stderr) == (0, True), profiled.stderr
