"""What bootstrap.py decides. Making the environment and running pip are stood in for; CI does both for real."""

import ast
import runpy
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[2]


@pytest.fixture
def clone(tmp_path):
    (folder := tmp_path / "clone").mkdir()
    for name in ("bootstrap.py", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture
def install(monkeypatch):
    """Installs in a clone, and returns the steps that it took."""

    def run(clone, extras="[cuda-c]", pip_status=0):
        script, steps = runpy.run_path(str(clone / "bootstrap.py")), []

        def create(folder, clear, **options):
            steps.append("remake" if clear else "make")
            if clear:
                shutil.rmtree(folder)
            script["PYTHON"].parent.mkdir(parents=True, exist_ok=True)
            script["PYTHON"].touch()

        monkeypatch.setattr("venv.create", create)
        monkeypatch.setattr("subprocess.call", lambda *_, **__: steps.append("pip") or pip_status)
        script["install"](extras)
        return steps

    return run


def test_it_installs_once_for_each_recipe(clone, install):
    assert install(clone) == ["make", "pip"]
    assert install(clone) == []
    assert install(clone, "[cuda-c,dev]") == ["pip"]
    (clone / "pyproject.toml").write_text("changed", encoding="utf-8")
    assert install(clone) == ["pip"]


def test_a_failed_installation_is_tried_again(clone, install):
    with pytest.raises(SystemExit, match="The installation failed"):
        install(clone, pip_status=1)
    assert install(clone) == ["pip"]


def test_a_clone_that_moves_and_moves_back_is_installed_afresh_each_time(clone, install, capsys):
    install(clone)
    moved = clone.rename(clone.with_name("moved"))
    assert install(moved) == ["remake", "pip"]
    assert install(moved.rename(clone)) == ["remake", "pip"]
    assert capsys.readouterr().err.count("This folder has moved") == 2


def test_an_environment_whose_python_has_gone_is_made_again(clone, install):
    install(clone)
    next(clone.glob(".venv/*/python*")).unlink()
    assert install(clone) == ["remake", "pip"]


def test_an_environment_of_the_users_own_is_never_emptied(clone, install):
    (clone / ".venv").mkdir()
    assert install(clone) == ["make", "pip"]


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"sys.version_info": (3, 9, 6)}, "needs Python 3.11 to 3.15, and this is 3.9."),
        ({"sys.version_info": (3, 16, 0)}, "needs Python 3.11 to 3.15, and this is 3.16."),
        ({"sys.maxsize": 2**31 - 1}, "64-bit"),
        ({"sys.platform": "darwin", "platform.machine": lambda: "x86_64"}, "Intel Macs"),
        ({"importlib.util.find_spec": lambda name: None}, f"apt install python3.{sys.version_info.minor}-venv"),
    ],
)
def test_a_python_that_cannot_install_it_says_why_and_leaves_nothing(clone, facts, message):
    script = runpy.run_path(str(clone / "bootstrap.py"))
    with pytest.raises(SystemExit, match=message), pytest.MonkeyPatch.context() as patch:
        for name, value in facts.items():
            patch.setattr(name, value)
        script["main"]([])
    assert not (clone / ".venv").exists()


def test_an_old_python_can_read_it():
    assert ast.parse((ROOT / "bootstrap.py").read_bytes(), feature_version=(3, 6)).body


def test_it_accepts_the_pythons_that_the_package_does():
    script = runpy.run_path(str(ROOT / "bootstrap.py"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    accepted = [(3, minor) for minor in range(30) if f"3.{minor}" in SpecifierSet(project["requires-python"])]
    assert (accepted[0], accepted[-1]) == (script["OLDEST_PYTHON"], script["NEWEST_PYTHON"])
