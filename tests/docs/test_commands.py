"""The commands in the manual and in `--help` work. With `--slow` each is really run."""

import os
import re
import select
import shutil
import subprocess
import sys
import time

import pytest
from manual import PAGES, ROOT, examples, help_of, prose

from gputui import folders
from gputui.cli.commands import COMMANDS, read_command
from gputui.cli.main import main

EXAMPLES = examples()
SHOW_AND_EXIT = {"--help", "--version"}
STAND_INS = {
    ".cu": """
__global__ void add(float *a) { a[threadIdx.x] = threadIdx.x + 1; }
int main() { float *a; cudaMalloc(&a, 128); add<<<1, 32>>>(a); return cudaFree(a); }
""",
    ".py": """
from numba import cuda

@cuda.jit
def add(a):
    a[cuda.threadIdx.x] = cuda.threadIdx.x + 1

add[1, 32](cuda.device_array(32))
""",
    ".ipynb": '{"nbformat": 4, "cells": [{"cell_type": "code", "source": "import cupy; cupy.ones(9).sum()"}]}',
    ".cpp": "int twice(int n) { return 2 * n; }",
    ".toml": re.search(r"(?s)```toml\n(.*?)```", PAGES["docs/devices.md"])[1],
}
"""For a file that an example takes the reader to have. A path such as `kernels/timing.py` must really exist."""


def test_the_examples_were_found():
    assert ("learn",) in EXAMPLES["README.md"]
    assert sum(map(len, EXAMPLES.values())) > 50


@pytest.mark.parametrize("where", EXAMPLES)
def test_each_example_parses_and_names_real_samples(where):
    for words in EXAMPLES[where]:
        if SHOW_AND_EXIT.isdisjoint(words):
            read_command(words)
        assert all((ROOT / word).is_file() for word in words if word.startswith("kernels/")), words


@pytest.mark.parametrize("page", PAGES)
def test_commands_in_running_text_name_real_commands_and_flags(page):
    spans = (" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(PAGES[page])))
    for span in (span.removeprefix("gputui ") for span in spans if span.startswith("gputui ")):
        command = max((name for name in COMMANDS if not name or f"{span} ".startswith(f"{name} ")), key=len)
        assert command or not re.match(r"[a-z]+( |$)", span), span
        flags = r"(?<![\w-])--?[A-Za-z][\w-]*"
        assert set(re.findall(flags, span)) <= set(re.findall(flags, help_of(command))), span


@pytest.mark.slow
@pytest.mark.parametrize("where", EXAMPLES)
def test_each_example_runs(gputui, tmp_path, monkeypatch, where):
    monkeypatch.setenv("GPUTUI_CACHE", str(folders.cache()))
    for name in ("HOME", "USERPROFILE", "GPUTUI_STATE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "kernels", "kernels")
    for words in EXAMPLES[where]:
        supply_files(words, tmp_path)
        if opens_a_screen(words):
            assert os.name == "nt" or open_and_quit(words) == 0, words
            continue
        done = gputui(*words)
        if "--gpu" in words or words[0] == "calibrate":
            assert done.returncode == 2, (words, done.stderr)
            assert re.search(r"error: .*(driver|GPU)", done.stderr), words
        elif words[0] == "learn" and "--check" in words:  # The starter is still there.
            assert (done.returncode, "Goals:" in done.stdout) == (1, True), (words, done.stderr)
        else:
            assert done.returncode == 0, (words, done.stderr)
            on_purpose = ["warning"] * (words == ("run", "kernels/timing.py"))  # It shows a stopwatch that stops early.
            assert re.findall(r"(?i)\b(warning|error):", done.stderr) == on_purpose, (words, done.stderr)


def supply_files(words, folder):
    if words[:1] == ("calibrate",) or words[:2] == ("course", "new"):
        return  # These make the file that they name.
    if any(word.startswith("gpu101") for word in words) and not (folder / "gpu101").exists():
        main(["course", "new", "gpu101"])
    if "make" in words or "lab3/" in words:
        (project := folder / ("lab3" if "lab3/" in words else "")).mkdir(exist_ok=True)
        (project / "main.cu").write_text(STAND_INS[".cu"], encoding="utf-8")
        (project / "Makefile").write_text("run:\n\tnvcc main.cu -o main && ./main\n", encoding="utf-8")
    for path in (folder / word for word in words if "/" not in word and not (folder / word).exists()):
        if path.suffix in STAND_INS:
            path.write_text(STAND_INS[path.suffix], encoding="utf-8")
        elif path.name == "gpu101-students":
            main(["course", "export", "gpu101"])
        elif path.name == "class":
            (path / "ann").mkdir(parents=True)
            shutil.copy(folder / "gpu101/scale/solution.py", path / "ann/scale.py")


def opens_a_screen(words):
    if not SHOW_AND_EXIT.isdisjoint(words):
        return False
    return not words or words[0] not in COMMANDS or (words[0] == "learn" and read_command(words)[1].deed is None)


def open_and_quit(words):
    """On a pseudo-terminal. Returns the exit status."""
    import termios

    terminal, its_end = os.openpty()
    termios.tcsetwinsize(its_end, (45, 160))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
    with subprocess.Popen([sys.executable, "-m", "gputui", *words], start_new_session=True, **streams) as command:
        try:
            shown, has_quit, deadline = b"", False, time.monotonic() + 60
            while command.poll() is None and time.monotonic() < deadline:
                if select.select([terminal], [], [], 0.1)[0]:
                    shown += os.read(terminal, 1 << 16)
                if b"Quit" in shown and not has_quit:
                    has_quit = bool(os.write(terminal, b"\x11"))  # ctrl+q
        finally:
            command.kill()
            os.close(terminal)
            os.close(its_end)
    assert has_quit, shown[-2000:]
    return command.returncode
