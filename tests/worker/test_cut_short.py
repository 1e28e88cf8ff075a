"""How a run ends when memory, the disk or its reader gives out, and on each platform."""

import errno
import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.problem import Place, Problem
from gputui.worker import gpu_child, resource_errors
from gputui.worker.exit_status import crash_problem, exit_status, true_code
from gputui.worker.frames import dumped_line
from gputui.worker.languages import PYTHON
from gputui.worker.messages import Job, Settings, Started
from gputui.worker.process import Worker
from gputui.worker.run import Run

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")


def problems_and_status(text, language=PYTHON):
    job = Job(Source("a.py", text), Settings(device=load_device()))
    *events, finished = Run(Worker(language, captured=True), job)
    return [event for event in events if isinstance(event, Problem)], finished.status


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (0xC000_0005, 139, "Access violation"),
        (0xC000_00FD, 139, "Stack overflow"),
        (0xE06D_7363, 134, "exception 0xe06d7363"),
        (0xFFFF_FFFF, -1, None),
        (3, 3, None),
        (-13, 141, None),
        (-9, 137, "memory runs out"),
    ],
)
def test_a_return_code_is_told_as_a_crash_only_if_it_is_one(code, status, words):
    problem = crash_problem(code, None)
    assert exit_status(code) == status
    assert words in problem.message if words else problem is None


def test_an_abort_on_windows_is_known_by_its_dump():
    assert exit_status(true_code(3, "Fatal Python error: Aborted\n")) == 134
    assert true_code(3, "") == 3


def test_a_backslash_in_a_dumped_path_is_not_always_an_escape(tmp_path):
    student = tmp_path / "users\\u2024001.py"
    student.parent.mkdir(exist_ok=True)
    student.touch()
    assert dumped_line(f'File "{student}", line 2', "a.py") == Place(str(student), 2)
    assert dumped_line('File "\\u4e00.py", line 2', "a.py") == Place("一.py", 2)


@posix_only
def test_the_out_of_memory_killer_is_named():
    [problem], status = problems_and_status("import os; os.kill(os.getpid(), 9)")
    assert (problem.kind, status) == ("out-of-memory", 137)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("mebibytes", [100, 280])
def test_too_tight_a_cap_on_memory_is_named(gputui, write_program, mebibytes):
    import resource

    done = gputui(
        "run", write_program("pass"), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, [mebibytes << 20] * 2)
    )
    assert done.returncode and "Traceback" not in done.stderr
    assert f"limited to {mebibytes} MiB (ulimit -v)" in done.stderr


def test_a_bug_of_ours_is_owned_up_to():
    [problem], status = problems_and_status("", PYTHON._replace(front_end="gputui.limits"))
    assert (problem.kind, status) == ("internal-error", 70)
    assert "warm_up" in problem.message


@pytest.mark.parametrize(
    ("error", "kind"),
    [(OSError(errno.ENOSPC, "full", "/tmp/x"), "disk-full"), (MemoryError(), "out-of-memory")],
)
def test_a_shortage_is_not_called_a_bug(error, kind):
    assert resource_errors.failure_problem(error).kind == kind


@posix_only
def test_a_c_program_ends_when_its_reader_has_gone(write_program):
    program = write_program('int main() { for (;;) puts("more"); }', "yes.cu")
    command = [sys.executable, "-P", "-m", "gputui", "run", "--timeout", "60", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"more\n"
        process.stdout.close()
        assert b"error" not in process.stderr.read()
    assert process.returncode == 141


def test_on_a_gpu_the_programs_time_begins_after_nvcc(monkeypatch, tmp_path):
    """The parent sets no deadline until it hears `Started`."""
    happened = []

    def build(*arguments):
        happened.append("built")
        return SimpleNamespace(start=lambda arguments: SimpleNamespace(wait=lambda: 0), profile=lambda *_: None)

    monkeypatch.setattr(gpu_child, "Measurement", build)
    monkeypatch.setattr(gpu_child, "send", lambda parent, message: happened.append(message))
    job = Job(Source(os.fspath(tmp_path / "a.cu"), ""), Settings(device=load_device()), timeout=1, on_gpu=True)
    assert gpu_child._run(job, tmp_path, iter(()), io.BytesIO()) == 0
    assert happened == ["built", Started()]
