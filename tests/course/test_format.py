import shutil
import subprocess
import sys

import pytest

from gputui.course.format import BUILT_IN, load_course
from gputui.problem import Refusal


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(BUILT_IN / "vector-add", tmp_path / "add")
    (tmp_path / "course.toml").write_text('format = 1\nid = "mine"\ntitle = "Mine"\nlessons = ["add"]\n')
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_lesson_reads_the_same_however_it_was_saved(folder, encoding, newline):
    path = folder / "add" / "lesson.toml"
    edit(path, "One thread for each element", "每个线程处理一个元素")
    clean = load_course(folder)
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline=newline)
    assert load_course(folder) == clean


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("course.toml", "format = 1", "format = 2\nnovelty = 1", "format 2"),
        ("course.toml", "format = 1", "", "`format`"),
        ("course.toml", '["add"]', '["../add"]', "lessons[0]"),
        ("course.toml", '["add"]', '["add", "add"]', "twice"),
        ("course.toml", '["add"]', '["gone"]', "no such file"),
        ("course.toml", '"Mine"', '"Mine', "line 3"),
        ("add/lesson.toml", "hints =", "hint =", "`hint`"),
        ("add/lesson.toml", 'pane = "kernel"', 'pane = "kernal"', "`pane`"),
        ("add/lesson.toml", 'pane = "kernel"', 'device = "h1000"', "`device`"),
        ("add/lesson.toml", "answer = 1", "answer = 3", "`answer`"),
        ("add/lesson.toml", "points = 2", "points = -2", "goals[0].points"),
        ("add/lesson.toml", "at_most = 32", "", "`at_most`"),
        ("add/lesson.toml", "at_most = 32", "at_most = nan", "at_most"),
        ("add/lesson.toml", "at_most = 32", "at_most = { python = 1 }", "`cuda`"),
        ("add/lesson.toml", '"global_store_requests"', '"global_store_request"', "Did you mean global_store_requests"),
        ("add/lesson.toml", '"int n"', '"integer n"', "`parameters`"),
        ("add/lesson.toml", '"out float32 c"', '"in float32 c"', "`out`"),
        ("add/lesson.toml", 'id = "clean"', 'id = "results"', "same `id`"),
        ("add/lesson.toml", 'first-only = "results"', 'first-only = "result"', "wrong.first-only"),
        ("add/lesson.toml", 'kind = "clean"', 'kind = "prints"\ntext = ""\npattern = "("', "`pattern`"),
        ("add/lesson.toml", 'kind = "clean"', 'kind = "prints"\ntext = ""\npattern = "a{99999999999}"', "`pattern`"),
        ("add/lesson.toml", 'kind = "clean"', 'kind = "no-advice"\ntext = ""\nadvice = "slow"', "`advice`"),
    ],
)
def test_a_damaged_file_is_refused_by_name_and_field(folder, file, old, new, named):
    edit(folder / file, old, new)
    with pytest.raises(Refusal) as refused:
        load_course(folder)
    assert named in str(refused.value)
    assert ".toml" in str(refused.value)


def test_the_text_follows_the_language_and_the_locale(folder):
    (folder / "add" / "lesson.zh.md").write_text("线程", encoding="utf-8")
    (lesson,) = load_course(folder).lessons
    assert "add<<<1, n>>>" in lesson.text("cuda", "fr_FR")
    assert "add<<<1, n>>>" not in lesson.text("python")
    assert "<!--" not in lesson.text("python")
    assert lesson.text("python", "zh_CN.UTF-8") == "线程"


def test_numpy_waits_for_the_first_check():
    code = "import sys, gputui.course.authoring.proof, gputui.course.format as f; f.load_course(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "gputui.course.checking.check" in loaded
    assert "numpy" not in loaded
