import json
import subprocess
import sys

import pytest

from gputui.course.learning.progress import FILE_NAME, LessonRecord, ProgressFile

VERSION_1 = '{"format": 1, "course": "c", "language": "cuda", "lessons": {"a": {"passed": ["cuda"], "hints": 2}}}'
WRITER = """
import pathlib, sys
from gputui.course.learning.progress import ProgressFile
file = ProgressFile(pathlib.Path(sys.argv[1]), "c")
print(flush=True)
input()
for number in range(40):
    file.change(lambda now: now.of(f"{sys.argv[2]}{number}").passed.add("python"))
"""


def pass_b(now):
    now.of("b").passed.add("python")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_whole_and_is_added_to(tmp_path, encoding):
    (tmp_path / FILE_NAME).write_text(VERSION_1, encoding)
    ProgressFile(tmp_path, "c").change(pass_b)
    now = ProgressFile(tmp_path, "c").now
    assert (now.format, now.language) == (1, "cuda")
    assert now.lessons == {"a": LessonRecord({"cuda"}, hints=2), "b": LessonRecord({"python"})}


def test_two_processes_lose_nothing_of_each_other(tmp_path):
    commands = ([sys.executable, "-c", WRITER, tmp_path, name] for name in "xy")
    writers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for command in commands]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=120)
    assert len(ProgressFile(tmp_path, "c").now.lessons) == 80


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a progress file"),
        (VERSION_1[:40].encode(), "damaged"),
        (b"\xff\xfe\0", "binary file"),
        (VERSION_1.replace("2", "-2").encode(), "damaged"),
        (b'{"format": 2, "lessons": []}', "newer gputui"),
    ],
)
def test_a_file_that_is_not_understood_is_left_alone(tmp_path, data, cause):
    (tmp_path / FILE_NAME).write_bytes(data)
    file = ProgressFile(tmp_path, "c")
    file.change(pass_b)
    assert cause in file.trouble.message
    assert (tmp_path / FILE_NAME).read_bytes() == data
    assert file.now.of("b").passed == {"python"}


def test_what_could_not_be_saved_is_saved_once_the_file_is_mended(tmp_path):
    (tmp_path / FILE_NAME).write_text("{")
    file = ProgressFile(tmp_path, "c")
    file.change(pass_b)
    (tmp_path / FILE_NAME).write_text(VERSION_1)
    file.change(lambda now: now.of("d"))
    assert file.trouble is None
    assert set(json.loads((tmp_path / FILE_NAME).read_text())["lessons"]) == {"a", "b", "d"}
