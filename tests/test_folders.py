import os
import sys
import tempfile

import pytest

from gputui import folders

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows finds its folders without HOME")
KEPT = (folders.cache, folders.state, folders.work)


def forget():
    folders.cache.cache_clear()
    folders._temporary.cache_clear()


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    for name in ("GPUTUI_CACHE", "GPUTUI_STATE", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    forget()
    yield folder
    forget()


@pytest.fixture
def unwritable(tmp_path):
    """Even for root, since it lies inside a file."""
    (tmp_path / "file").touch()
    return tmp_path / "file" / "folder"


@posix_only
def test_everything_is_kept_in_the_home_folder(tmp_path, temporary, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    assert all(folder().is_relative_to(home) for folder in KEPT)
    assert not folders.work().exists()
    assert not folders.work_is_temporary()
    assert os.listdir(temporary) == []


@posix_only
def test_an_unwritable_home_gives_way_to_the_same_private_folder_in_every_run(unwritable, temporary, monkeypatch):
    monkeypatch.setenv("HOME", str(unwritable))
    private = temporary / f"gputui-{os.getuid()}"
    for _ in range(2):
        assert [folder() for folder in KEPT] == [private / "cache", private / "state", private / "gputui-work"]
        forget()
    assert private.stat().st_mode & 0o777 == 0o700
    assert folders.work_is_temporary()


@posix_only
def test_a_user_with_no_home_at_all_gets_the_temporary_folder(tmp_path, temporary, monkeypatch):
    monkeypatch.delenv("HOME")
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    monkeypatch.chdir(tmp_path)
    assert all(folder().is_relative_to(temporary) for folder in KEPT)
    assert os.listdir(tmp_path) == ["tmp"]


@posix_only
def test_code_is_never_cached_where_others_can_write(unwritable, temporary, monkeypatch):
    monkeypatch.setenv("HOME", str(unwritable))
    (shared := temporary / f"gputui-{os.getuid()}").mkdir()
    shared.chmod(0o777)
    assert folders.cache().is_relative_to(temporary)
    assert not folders.cache().is_relative_to(shared)


def test_the_variables_name_other_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GPUTUI_CACHE", "built")
    monkeypatch.setenv("GPUTUI_STATE", str(tmp_path / "kept"))
    assert (folders.cache(), folders.state()) == (tmp_path / "built", tmp_path / "kept")


def test_a_named_cache_that_cannot_be_written_is_passed_over(unwritable, temporary, monkeypatch):
    monkeypatch.setenv("GPUTUI_CACHE", str(unwritable))
    assert folders.cache().is_relative_to(temporary)
    assert folders.cache().is_dir()
