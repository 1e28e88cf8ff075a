"""However a command's surroundings fail, it ends with the documented status and no traceback."""

import errno
import io
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from gputui.cli.commands import devices
from gputui.cli.main import main

GPUTUI = [sys.executable, "-m", "gputui"]
posix = pytest.mark.skipif(os.name == "nt", reason="POSIX pipes, signals and terminals")
full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture(scope="module")
def folder(gputui, tmp_path_factory):
    folder = tmp_path_factory.mktemp("endings")
    (folder / "quiet.py").write_text("")
    assert gputui("prof", "-o", "saved.json", "quiet.py", cwd=folder).returncode == 0
    return folder


def start(command, folder, **streams):
    """With Python's usual buffering, under which a write fails late."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*GPUTUI, *command.split()], cwd=folder, env=environment, text=True, **streams)


def finish(process):
    _, err = process.communicate(timeout=120)
    return process.returncode, err


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


PRINTERS = ["--help", "--version", "devices", "diff saved.json saved.json", "learn --work mine --list"]


@posix
@pytest.mark.parametrize("command", PRINTERS)
def test_a_reader_that_has_had_enough_is_no_error(folder, closed_pipe, command):
    assert finish(start(command, folder, stdout=closed_pipe)) == (0, "")


@posix
def test_a_closed_pipe_keeps_the_status_and_the_files(folder, closed_pipe):
    assert finish(start("run absent.py", folder, stderr=closed_pipe))[0] == 2
    assert finish(start("prof -i saved.json --json piped.json", folder, stderr=closed_pipe))[0] == 0
    assert json.loads((folder / "piped.json").read_text())["format"] == 1


@posix
@pytest.mark.parametrize(
    ("name", "text"),
    [("yes.py", "while True: print('y')"), ("yes.cu", '#include <stdio.h>\nint main() { for (;;) puts("y"); }')],
    ids=["python", "cuda"],
)
def test_a_program_whose_reader_has_gone_ends_quietly(folder, closed_pipe, name, text):
    (folder / name).write_text(text)
    status, err = finish(start(f"run --timeout 20 {name}", folder, stdout=closed_pipe))
    assert status == 141
    assert "error" not in err.lower()


@full_disk
@pytest.mark.parametrize("command", PRINTERS)
def test_a_full_disk_behind_stdout_is_told(folder, command):
    with open("/dev/full", "wb") as full:
        status, err = finish(start(command, folder, stdout=full))
    assert (status, len(err.splitlines())) == (2, 2)
    assert "stdout cannot be written: No space left" in err


@full_disk
def test_a_report_lost_on_stderr_fails_but_its_files_are_saved(folder):
    with open("/dev/full", "wb") as full:
        assert finish(start("prof -i saved.json --json kept.json", folder, stderr=full))[0] == 2
    assert json.loads((folder / "kept.json").read_text())["format"] == 1


@full_disk
@pytest.mark.parametrize("flag", ["--log-file", "--json", "-o", "--trace-json"])
def test_a_full_disk_behind_a_file_is_told(folder, capfd, flag):
    assert main(["prof", "-i", str(folder / "saved.json"), flag, "/dev/full"]) == 2
    assert "/dev/full cannot be written: No space left" in capfd.readouterr().err


@posix
def test_a_program_runs_with_every_stream_closed(folder):
    (folder / "three.py").write_text("import sys; print(sys.stdin.read(), flush=True); sys.exit(3)")
    assert finish(start("prof three.py", folder, preexec_fn=lambda: os.closerange(0, 3)))[0] == 3


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "gbk"])
def test_an_old_code_page_gets_plain_signs(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), encoding))
    assert main(["learn", "--work", str(tmp_path / "作业🙂"), "--show", "hello"]) == 0
    text = out.buffer.getvalue().decode(encoding)
    assert "Goals:\n  o " in text.replace("\r", "")
    assert ("作业?" if encoding == "gbk" else "???") in text


@posix
@pytest.mark.parametrize(
    ("variables", "on_terminal", "is_red"),
    [({}, True, True), ({"NO_COLOR": "1"}, True, False), ({"FORCE_COLOR": "1"}, False, False)],
)
def test_colour_is_for_a_terminal_without_no_color(monkeypatch, variables, on_terminal, is_red):
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name, value in (variables | {"TERM": "xterm"}).items():
        monkeypatch.setenv(name, value)
    reader, writer = os.openpty() if on_terminal else os.pipe()
    with (
        open(writer, "w", encoding="utf-8") as stderr,
        open(reader, "rb", buffering=0) as screen,
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, "stderr", stderr)
        assert main(["devices", "absent"]) == 2
        shown = b""
        while b"absent" not in shown:
            shown += screen.read(4096)
    assert (b"31m" in shown) == is_red
    assert on_terminal or b"\x1b" not in shown


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (
            TypeError("oops"),
            70,
            "a bug in gputui, and not in your program.\n  TypeError: oops (gputui/",
        ),
        (MemoryError(), 2, "not enough memory"),
        (OSError(errno.EMFILE, "Too many open files"), 2, "The system refused: Too many open files."),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_an_unexpected_exception_gets_three_lines_at_most(monkeypatch, capfd, error, status, words):
    def fail():
        raise error

    monkeypatch.setattr(devices, "built_in_devices", fail)
    assert main(["devices"]) == status
    err = capfd.readouterr().err
    assert words in err
    assert len(err.splitlines()) <= 3


def test_ctrl_c_in_the_first_import_is_caught():
    script = """if True:
        import sys
        from gputui.cli.main import main
        class Interrupter:
            def find_spec(self, *_): raise KeyboardInterrupt
        sys.meta_path.insert(0, Interrupter())
        sys.exit(main())
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


@posix
@pytest.mark.parametrize("delay", [0, 0.005, 0.02, 0.1, 0.3])
def test_ctrl_c_while_the_worker_starts(folder, eventually, delay):
    (folder / "waits.py").write_text("import threading; threading.Event().wait(60)")
    command = start("prof waits.py", folder, start_new_session=True)
    eventually(psutil.Process(command.pid).children)
    time.sleep(delay)
    os.killpg(command.pid, signal.SIGINT)
    status, err = finish(command)
    assert status == 130
    assert "Traceback" not in err
    assert "Fatal" not in err
