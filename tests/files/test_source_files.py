import os

import pytest
from msgspec.structs import replace

from gputui import limits
from gputui.device.catalog import load_device
from gputui.files.atomic import write_atomically
from gputui.files.source import encoding_doubt, read_source, write_source
from gputui.problem import Refusal
from gputui.profile.saved import read_profile

SAVED = [
    ("utf-8", "# 向量加法"),
    ("utf-8-sig", "# 向量加法"),
    ("utf-16", "# 向量加法"),
    ("utf-16-be", "# plain"),
    ("utf-16-le", "# 把两个向量相加 然后检查结果是否正确 每个线程一个元素"),
    ("utf-32", "# 向量加法"),
    ("gbk", "# 向量加法 每个线程一个元素"),
    ("big5", "# 向量加法 每個執行緒一個元素"),
    ("cp932", "# ベクトルの加算"),
    ("cp1251", "# Сложение двух векторов"),
    ("cp1252", "# Größe für die Blöcke, 20°C"),
    ("koi8-r", "#!/usr/bin/env python\n# -*- coding: koi8-r -*-\n# Сложение"),
    ("gbk", "# coding: utf-8\n# 向量加法"),
    ("utf-8", "# coding: no-such-codec\n# é"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "comment"), SAVED)
def test_a_file_reads_as_the_clean_one_and_saves_as_it_was(tmp_path, encoding, comment, newline):
    path, text = tmp_path / "程序 1.py", f"{comment}\nprint(1)\n"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    source = read_source(str(path))
    assert source.text == text
    assert encoding_doubt(source) is None
    write_source(replace(source, text=text + "print(2)\n"))
    assert path.read_bytes() == (text + "print(2)\n").replace("\n", newline).encode(encoding)


def test_a_guess_that_could_change_the_output_is_reported(tmp_path):
    (path := tmp_path / "a.py").write_bytes('# 注释\nprint("结果")\n'.encode("gbk"))
    doubt = encoding_doubt(read_source(str(path)))
    assert (doubt.places[0].line, doubt.severity) == (2, "warning")
    assert "gb18030" in doubt.message


NOT_TEXT = {
    "a binary file": b"\x7fELF\x02\0\0\1\xff",
    "a notebook": '{\r\n "cells": [], "nbformat": 4}'.encode("utf-16"),
    "a zip or an Office document": b"PK\x03\x04\x14\0",
    "rich text": b"{\\rtf1\\ansi print(1)}",
    "an SQLite database": b"SQLite format 3\0",
    "a folder": None,
}


@pytest.mark.parametrize("read", [read_source, load_device, read_profile])
@pytest.mark.parametrize("what", NOT_TEXT)
def test_another_kind_of_file_is_named(tmp_path, read, what):
    path = tmp_path / "mine"
    path.write_bytes(NOT_TEXT[what]) if NOT_TEXT[what] else path.mkdir()
    with pytest.raises(Refusal, match=f"mine is {what}"):
        read(str(path))


def test_a_file_past_the_limit_is_refused(tmp_path):
    (path := tmp_path / "a.py").write_bytes(b"#" * (limits.SOURCE_BYTES + 1))
    with pytest.raises(Refusal, match="8 MiB"):
        read_source(str(path))


def test_a_character_that_the_encoding_lacks_leaves_the_file_alone(tmp_path):
    (path := tmp_path / "a.py").write_bytes(b"# caf\xe9\n")
    with pytest.raises(Refusal, match="cp1252") as refusal:
        write_source(replace(read_source(str(path)), text="\n# 加\n"))
    assert refusal.value.problem.places[0].line == 2
    assert path.read_bytes() == b"# caf\xe9\n"


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    def chunks():
        yield b"half"
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.py").write_bytes(b"old")
    with pytest.raises(Refusal, match="No space left"):
        write_atomically(path, chunks())
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.py", b"old")]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions and links")
def test_a_write_keeps_permissions_and_follows_links(tmp_path):
    (target := tmp_path / "a.py").touch(0o700)
    (link := tmp_path / "link.py").symlink_to(target)
    write_atomically(link, [b"new"])
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (True, b"new", 0o700)


def test_a_save_keeps_bytes_that_the_guessed_code_page_would_spell_otherwise(tmp_path):
    data = "# ベクトルの加算 ".encode("cp932") + b"\x87\x90\nprint(1)\n"  # Python writes this sign as 81 e0.
    (path := tmp_path / "a.py").write_bytes(data)
    source = read_source(str(path))
    write_source(replace(source, text=source.text + "print(2)\n"))
    assert path.read_bytes() == data + b"print(2)\n"


@pytest.mark.parametrize("line", ['#include "矩阵.h"', '#define TITLE "结果"'])
def test_a_directive_is_no_comment_to_a_guessed_encoding(tmp_path, line):
    (path := tmp_path / "a.cu").write_bytes(f"// 注释\n{line}\n".encode("gbk"))
    assert encoding_doubt(read_source(str(path))).places[0].line == 2
