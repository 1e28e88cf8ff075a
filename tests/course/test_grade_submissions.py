import csv
import io
import os
import sys
import zipfile

import pytest

from gputui import limits
from gputui.course.format.versions import MODEL_FOLDERS, Versions, installed_versions
from gputui.course.grading.reports import as_text, table
from gputui.course.grading.submissions import Unreadable, open_submission, students_in
from gputui.problem import Refusal


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def found(submission):
    programs = submission.programs.items()
    return {(lesson, language): upload.read() for lesson, each in programs for language, upload in each.items()}


def test_a_zip_as_people_make_them(tmp_path):
    members = {
        "__MACOSX/vector-add.py": "resource fork",
        "._scan.cu": "resource fork",
        "hw/old/vector-add.py": "old",
        "hw/Vector_Add.PY": "new",
        "hw\\week 2\\scan.CU": "scan",
        "hw/scna.py": "typo",
    }
    submission = open_submission(zipped(tmp_path / "ann.ZIP", members), ["vector-add", "scan"])
    assert found(submission) == {("vector-add", "python"): b"new", ("scan", "cuda"): b"scan"}
    assert submission.notes == [
        "hw/scna.py is named after no lesson, so it was not graded.",
        "hw/old/vector-add.py was not graded, because hw/Vector_Add.PY was.",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5", "shift_jis"])
def test_names_in_an_undeclared_encoding(tmp_path, encoding):
    name = "中文/加法.py".encode(encoding)
    path = zipped(tmp_path / "li.zip", {"x" * len(name): "code"})
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    assert found(open_submission(path, ["加法"])) == {("加法", "python"): b"code"}


@pytest.mark.parametrize("name", ["../scan.py", "/scan.py", "a/../../scan.py", "C:\\scan.py", "..\\scan.py"])
def test_paths_that_escape_are_refused(tmp_path, name):
    submission = open_submission(zipped(tmp_path / "a.zip", {name: "code"}), ["scan"])
    assert not submission.programs
    assert "leads out of the zip" in submission.notes[0]


def test_an_oversized_member_is_refused(tmp_path):
    submission = open_submission(zipped(tmp_path / "a.zip", {"scan.py": " " * (limits.SOURCE_BYTES + 1)}), ["scan"])
    with pytest.raises(Unreadable, match="8 MiB"):
        found(submission)


def test_a_zip_inside_a_students_folder(tmp_path):
    zipped(tmp_path / "upload.zip", {"scan.py": "code"})
    assert found(open_submission(tmp_path, ["scan"])) == {("scan", "python"): b"code"}


@pytest.mark.parametrize("name", ["a.zip", "a.rar"])
def test_what_cannot_be_opened_is_not_taken_for_empty(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK half a download")
    assert open_submission(tmp_path / name, ["scan"]).damaged


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, and names that are not UTF-8")
def test_links_are_not_followed_and_any_name_is_legible(tmp_path):
    (tmp_path / "class").mkdir()
    (student := tmp_path / "class" / os.fsdecode("Müller".encode("cp1252"))).mkdir()
    (tmp_path / "solution.py").write_text("code")
    (student / "scan.py").symlink_to(tmp_path / "solution.py")
    assert [each.name for each in students_in(tmp_path / "class")] == ["Müller"]
    assert not open_submission(student, ["scan"]).programs


def test_every_student_has_a_name_of_their_own(tmp_path):
    for name in ("ann", "grades", "__MACOSX"):
        (tmp_path / name).mkdir()
    for name in ("Ann.zip", "bo.rar", ".DS_Store"):
        (tmp_path / name).touch()
    names = [student.name.lower() for student in students_in(tmp_path, [tmp_path / "grades"])]
    assert names == ["ann", "ann (2)", "bo.rar"]


def test_one_students_folder_is_not_a_class(tmp_path):
    (tmp_path / "scan.py").touch()
    with pytest.raises(Refusal, match="no folders and no zips"):
        students_in(tmp_path)


@pytest.mark.parametrize("name", ["=1+1", "+1", "-x", "@ann", " =A1", "007", "20240001234567", "1e5", "3-4", "mar1"])
def test_names_that_a_spreadsheet_would_change(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Ann", "20241234", "李雷", "maria1", "May", 'O"Neil, Jo; x'])
def test_other_names_come_back_as_they_were(name):
    data = b"".join(table([], [(name, [])], Versions("1", "m1", {})))
    assert data.startswith(b"\xef\xbb\xbf")
    assert next(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))["student"] == name


@pytest.mark.parametrize("folder", MODEL_FOLDERS)
def test_the_models_version_follows_its_files_but_not_their_line_ends(tmp_path, folder):
    (tmp_path / folder / "__pycache__").mkdir(parents=True)
    file = tmp_path / folder / "figures.toml"
    file.write_bytes(b"latency = 30\n")
    before = installed_versions(tmp_path).model
    file.write_bytes(b"latency = 30\r\n")
    (tmp_path / folder / "__pycache__" / "model.pyc").touch()
    assert installed_versions(tmp_path).model == before
    file.write_bytes(b"latency = 31\n")
    assert installed_versions(tmp_path).model != before
