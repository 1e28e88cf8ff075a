"""Whole programs, each in its own process."""

import json
import os
import subprocess
import sys

import pytest

KERNEL = """
from numba import cuda

@cuda.jit
def shout():
    print("from the device")
"""


def test_it_runs_as_python_would(gputui, write_program):
    write_program("NAME = 'sibling'", "helper.py")
    program = write_program("""
        import atexit, pickle, sys, threading
        import helper

        class Mine:
            pass

        print(__name__, sys.argv[1:], helper.NAME, input(), type(pickle.loads(pickle.dumps(Mine()))) is Mine)
        atexit.register(print, "at exit")
        threading.Timer(0.05, print, ["thread"]).start()
        sys.exit(3)
    """)
    done = gputui("run", program, "a", "-b", stdin="typed\n")
    assert (done.returncode, done.stderr) == (3, "")
    assert done.stdout == "__main__ ['a', '-b'] sibling typed True\nthread\nat exit\n"


def test_a_traceback_shows_only_the_users_frames(gputui, write_program):
    program = write_program("""
        import numpy as np
        from numba import cuda

        def upload():
            cuda.device_array(3).copy_to_device(np.zeros(4))

        upload()
    """)
    done = gputui("run", program)
    frames = [line.strip() for line in done.stderr.splitlines() if line.startswith("  File")]
    assert frames == [f'File "{program}", line 7, in <module>', f'File "{program}", line 5, in upload']
    assert done.stderr.count("incompatible shape") == done.returncode == 1
    assert "Give both arrays the same dtype" in done.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 1\nif x\n", "expected ':'"),
        ("x = 1\nimport pycuda.autoinit\n", "This program uses PyCUDA"),
        ("from numba import cuda\ncuda.bf16.hadd\n", "gputui lacks numba.cuda.bf16"),
        ("from numba import cuda\ncuda.jit(lambda: nowhere)[1, 1]()\n", "'nowhere' is not defined"),
    ],
)
def test_our_refusals_have_a_line_and_no_traceback(gputui, write_program, text, words):
    done = gputui("run", write_program(text))
    assert done.returncode == 1
    assert words in done.stderr
    assert "program.py:2" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("text", "status"), [("while True: print('x')", 141), ("print('x')", 0)])
def test_a_closed_pipe_ends_it_quietly(write_program, text, status):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "gputui", "run", write_program(text)]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=os.environ | {"PYTHONUNBUFFERED": ""})
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


def test_output_that_was_never_fetched_is_explained(gputui, write_program):
    done = gputui("run", write_program(f"{KERNEL}shout[1, 1]()"), env=os.environ | {"NUMBA_ENABLE_CUDASIM": "1"})
    assert (done.returncode, done.stdout) == (0, "")
    assert "cuda.synchronize()" in done.stderr


def test_every_clock_sees_the_modelled_timeline(gputui, write_program):
    """Creating a context takes 0.26 s of modelled time, and next to no real time."""
    program = write_program("""
        import datetime, json, time, timeit
        from time import perf_counter
        from numba import cuda

        def read():
            names = "time", "monotonic", "process_time", "thread_time"
            readings = [getattr(time, name)() for name in names] + [time.time_ns() / 1e9, perf_counter()]
            return [*readings, timeit.default_timer(), datetime.datetime.now().timestamp()]

        before = read()
        for _ in range(20):
            cuda.close()
            cuda.synchronize()
        print(json.dumps([b - a for a, b in zip(before, read())] + [20 * timeit.timeit(
            lambda: (cuda.close(), cuda.synchronize()), number=1)]))
    """)
    done = gputui("run", program)
    assert min(json.loads(done.stdout)) >= 20 * 0.26
    assert done.stderr.count("modelled") == 1


def test_a_program_that_reads_no_clock_gets_no_note(gputui, write_program):
    done = gputui("run", write_program("import logging, threading\nthreading.Event().wait(0.01)\nlogging.info('')"))
    assert (done.returncode, done.stderr) == (0, "")
