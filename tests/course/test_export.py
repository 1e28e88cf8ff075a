import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from gputui.cli.main import main
from gputui.course.authoring.scaffold import new_course
from gputui.course.checking.check import check
from gputui.course.format import load_course
from gputui.course.format.versions import installed_versions
from gputui.course.grading.gradescope import run_autograder


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_course(tmp_path / "gpu")
    return load_course(tmp_path / "gpu")


def test_the_students_copy_holds_no_secret(tmp_path, course):
    for name in ("scale/solution copy.py", "scale/lesson.toml.bak", "scale/.solution.py.swp", "grades.csv"):
        (course.folder / name).write_text("secret")
    (course.folder / "scale" / "lesson.zh.md").write_text("缩放", encoding="utf-8")
    with (course.folder / "course.toml").open("a") as file:
        file.write("# last year's secret seed was 5\n")
    assert main(["course", "export", "gpu"]) == 0

    files = [path for path in (tmp_path / "gpu-students").rglob("*") if path.is_file()]
    names = {"course.toml", "lesson.toml", "lesson.md", "lesson.zh.md", "cases.py", "starter.py", "starter.cu"}
    assert {path.name for path in files} == names
    everything = "".join(path.read_text("utf-8") for path in files)
    assert not [word for word in ("secret", str(course.seed), "hidden", "257", "off-by-one") if word in everything]
    (copy,), (original,) = load_course("gpu-students").lessons, course.lessons
    assert (copy.goals, copy.hints, copy.entry.sizes) == (original.goals, original.hints, original.entry.sizes)


@pytest.mark.parametrize(
    "words", [["-o", "gpu"], ["-o", "mine"], ["-o", "mine", "--gradescope"], ["-o", "gpu/scale/x"]]
)
def test_nothing_is_overwritten(tmp_path, words):
    (tmp_path / "mine").write_text("mine")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    assert main(["course", "export", "gpu", *words]) == 2
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope runs bash on Linux")
def test_the_gradescope_bundle_grades_with_the_gputui_that_it_carries(tmp_path, course):
    with (course.folder / "course.toml").open("a") as file:
        file.write(f'[pins]\nmodel = "{installed_versions().model}"\n')
    assert main(["course", "export", "gpu", "--gradescope"]) == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile("gpu-gradescope.zip") as bundle:
        assert all(bundle.getinfo(name).external_attr >> 16 & 0o111 for name in ("setup.sh", "run_autograder"))
        assert not [name for name in bundle.namelist() if name.startswith("course/") and "solution" in name]
        assert b"numba==" in bundle.read("requirements.txt")
        bundle.extractall(root / "source")
    (about,) = (root / "source" / "library").glob("*.dist-info/METADATA")
    about.write_text("Name: gputui\nVersion: 0+carried\n")
    with (root / "source" / "library" / "gputui" / "__init__.py").open("a") as file:
        file.write("print('the carried copy', file=__import__('sys').stderr)\n")
    (root / "venv").symlink_to(sys.prefix)  # What setup.sh would have downloaded.
    (root / "submission").mkdir()
    shutil.copy(course.folder / "scale" / "wrong" / "one-thread.py", root / "submission" / "scale.py")

    environment = os.environ | {"AUTOGRADER_ROOT": str(root)}
    done = subprocess.run(["bash", root / "source" / "run_autograder"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "the carried copy" in done.stderr
    results = json.loads((root / "results" / "results.json").read_text())
    assert results["extra_data"]["gputui"] == "0+carried"
    assert [(test["score"], test["max_score"], test["status"]) for test in results["tests"]] == [(3, 4, "failed")]


def test_a_device_file_goes_along(course):
    (course.folder / "lab.toml").write_text('format = 1\nbased_on = "t4"\nsms = 30\n')
    settings = course.folder / "scale" / "lesson.toml"
    settings.write_text('device = "../lab.toml"\n' + settings.read_text())
    assert main(["course", "export", "gpu"]) == 0
    assert load_course("gpu-students").lessons[0].gpu().sms == 30


def test_results_are_written_before_a_lesson_that_never_ends(tmp_path, course, monkeypatch):
    shutil.copytree(course.folder / "scale", course.folder / "later")
    listing = course.folder / "course.toml"
    listing.write_text(listing.read_text().replace('"scale"', '"scale", "later"'))
    assert main(["course", "export", "gpu", "--gradescope"]) == 0
    root = tmp_path / "autograder"
    with zipfile.ZipFile("gpu-gradescope.zip") as bundle:
        bundle.extractall(root / "source", [name for name in bundle.namelist() if not name.startswith("library")])
    (root / "submission").mkdir()
    for name in ("scale.py", "later.py"):
        shutil.copy(course.folder / "scale" / "solution.py", root / "submission" / name)

    def killed_at_the_second(lesson, *terms):
        return sys.exit("killed") if lesson.id == "later" else check(lesson, *terms)

    monkeypatch.setattr("gputui.course.grading.marks.check", killed_at_the_second)
    with pytest.raises(SystemExit):
        run_autograder(root)
    assert [test["score"] for test in json.loads((root / "results" / "results.json").read_text())["tests"]] == [4, 0]
