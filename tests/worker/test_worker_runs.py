import os
import textwrap
import threading
import time

import psutil
import pytest

from gputui.device.catalog import load_device
from gputui.files.source import Source
from gputui.limits import OUTPUT_BYTES
from gputui.problem import Problem
from gputui.worker.languages import PYTHON
from gputui.worker.messages import Finished, Job, Output, Progress, Settings, Started
from gputui.worker.pipes import receive
from gputui.worker.process import Worker
from gputui.worker.progress import describe_progress, worth_sampling
from gputui.worker.run import Run
from gputui.worker.tail import SKIPPED, Tail

KERNEL = """\
    from numba import cuda
    import numpy as np
    @cuda.jit
    def count(a, until):
        while cuda.atomic.add(a, 0, 2) != until: pass
    a = cuda.to_device(np.zeros(1, np.int32))
"""


def start(text, timeout=None):
    job = Job(Source("未保存.py", textwrap.dedent(text)), Settings(device=load_device()), timeout=timeout)
    return Run(Worker(PYTHON, captured=True), job)


def outcome(text, timeout=None):
    """What was printed, each problem's kind and lines, and the last event."""
    *events, finished = start(text, timeout)
    printed = "".join(event.text for event in events if isinstance(event, Output)).replace("\r\n", "\n")
    errors = [event for event in events if isinstance(event, Problem) and event.severity == "error"]
    return printed, [(error.kind, [place.line for place in error.places]) for error in errors], finished


def test_output_is_captured_in_order_and_stdin_is_empty():
    printed, problems, finished = outcome(
        "import os, sys; print('一'); os.write(2, b'two\\n'); print(repr(sys.stdin.read()))"
    )
    assert (printed, problems, finished.status) == ("一\ntwo\n''\n", [], 0)


def test_equal_launches_still_share_their_analysis():
    _, _, finished = outcome(KERNEL + "    for i in range(4): count[1, 1](a, 2 * i)")
    *_, third, fourth = finished.profile.launches
    assert third.analysis is fourth.analysis


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x = 1\nwhile True: x += 1", 2),
        ("import threading\nwhile True:\n  try: threading.Event().wait(600)\n  except BaseException: pass", 3),
        ("import itertools\n\nsum(itertools.repeat(0))", 3),
    ],
    ids=["loop", "ignores the interrupt", "native code"],
)
def test_a_timeout_names_the_host_line(text, line):
    _, problems, finished = outcome(text, timeout=1)
    assert (problems, finished.status, finished.stopped) == ([("timeout", [line])], 124, "timeout")


def test_a_timeout_names_the_kernel_line_and_keeps_the_profile():
    _, problems, finished = outcome(KERNEL + "    count[1, 1](a, 0); count[1, 1](a, 1)", timeout=8)
    assert problems == [("timeout", [5])]
    assert len(finished.profile.launches) == 1
    assert finished.profile.findings[-1].kind == "timeout"


@pytest.mark.skipif(os.name == "nt", reason="ctypes turns the fault into an exception there")
def test_a_crash_is_reported_with_its_line():
    _, problems, finished = outcome("import ctypes\nctypes.string_at(0)")
    assert (problems, finished.status, finished.profile) == ([("crash", [2])], 139, None)


def test_stopping_ends_the_programs_children_too(eventually):
    run = start("""
        import subprocess, sys
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], start_new_session=True)
        sys.stdout.write(str(child.pid))
        child.wait()
    """)
    for event in run:
        if isinstance(event, Output):
            child = psutil.Process(int(event.text))
            run.stop()
    assert (event.status, event.stopped) == (130, "interrupt")
    eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


def test_a_run_can_be_stopped_before_it_starts():
    run = start("print('too late')")
    run.stop()
    assert list(run)[-1] == Finished(130, None, "interrupt")


def test_a_flood_keeps_its_end():
    reader, writer = os.pipe()
    tail = Tail(reader)
    with open(writer, "wb") as pipe:
        pipe.write(b"x" * 10 * OUTPUT_BYTES + b"end")
    assert tail.take(wait=60) == SKIPPED + "x" * (OUTPUT_BYTES - 3) + "end"


def test_progress_gives_the_time_left():
    progress = Progress("matmul", 250, 1000, 30.0, None)
    assert describe_progress(progress, 8) == "matmul ##------ 25%, 1 min 30 s left"
    assert worth_sampling(progress)
    assert not worth_sampling(Progress("few", 25, 100, 30.0, None))  # A sample would hold them all.
    assert not worth_sampling(Progress("spin", 0, 1, 30.0, None))


def test_a_program_stopped_at_its_first_line_unwinds_however_slow_the_parent(tmp_path, monkeypatch, eventually):
    def slowly(pipe):
        for message in receive(pipe):
            time.sleep(0.5 * isinstance(message, Started))
            yield message

    monkeypatch.setattr("gputui.worker.run.receive", slowly)
    began = tmp_path / "began"
    run = start(f"""
        try:
            open({str(began)!r}, "w").close()
            while True: pass
        finally:
            print("cleaned up")
    """)
    threading.Thread(target=lambda: (eventually(began.exists), run.stop())).start()
    assert "cleaned up" in "".join(event.text for event in run if isinstance(event, Output))
