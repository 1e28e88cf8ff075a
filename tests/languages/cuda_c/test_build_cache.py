from pathlib import Path

import pytest

from gputui.languages.cuda_c.toolchain import cache


def keep_while_held(tmp_path, monkeypatch, refusals):
    rename, answers = Path.rename, iter([True] * refusals)

    def held(folder, entry):
        if next(answers, False):
            raise PermissionError
        return rename(folder, entry)

    monkeypatch.setattr(cache.folders, "cache", lambda: tmp_path)
    monkeypatch.setattr(cache, "RENAME_PAUSE_SECONDS", 0)
    monkeypatch.setattr(Path, "rename", held)
    with cache.draft() as folder:
        (folder / "library").touch()
        return cache.keep(folder, "key")


def test_a_build_that_a_virus_scanner_holds_for_a_moment_is_kept(tmp_path, monkeypatch):
    assert (keep_while_held(tmp_path, monkeypatch, cache.RENAME_TRIES - 1) / "library").exists()


def test_one_that_stays_held_is_given_up(tmp_path, monkeypatch):
    with pytest.raises(PermissionError):
        keep_while_held(tmp_path, monkeypatch, cache.RENAME_TRIES)


@pytest.mark.parametrize("damage", [b"", b"other"])
def test_a_damaged_entry_is_dropped_and_can_be_made_again(tmp_path, monkeypatch, damage):
    monkeypatch.setattr(cache.folders, "cache", lambda: tmp_path)
    for _ in range(2):
        assert cache.find("key") is None
        with cache.draft() as folder:
            (folder / "shim.o").write_bytes(b"whole")
            entry = cache.keep(folder, "key")
        assert cache.find("key") == entry
        (entry / "shim.o").write_bytes(damage)
