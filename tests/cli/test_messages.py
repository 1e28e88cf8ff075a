"""Mistakes whose cause is easily misnamed. The programs are in `messages/`."""

import subprocess
import sys
from pathlib import Path

import pytest

MESSAGES = Path(__file__).with_name("messages")
posix = pytest.mark.skipif(sys.platform == "win32", reason="fork and POSIX signals")
ROWS = [
    # The command, its status, what it must say, and what it must not.
    ("check second_barrier.cu", 1, ["As[0][0]", "__syncthreads() at the end of the loop on line 12"], "before line"),
    ("check barrier_between_rounds.cu", 1, ["Each round", "end of the loop on line 8"], "atomic"),
    ("check lost_update.cu", 1, ["atomicAdd", "1 error, no warnings"], "second array"),
    ("check volatile_warp.cu", 1, ["[race-global]", "__syncwarp()"], "atomic"),
    ("check -D SHARED volatile_warp.cu", 1, ["[race-shared]", "__syncwarp()"], "atomic"),
    ("check --device p100 volatile_warp.cu", 0, ["no errors"], "race"),
    ("check free_async_other_stream.cu", 1, ["[use-after-free]"], "race"),
    ("check while_barrier_continue.py", 1, ["`continue`", "two barriers of one"], "out of the branch"),
    ("run printf_width.cu", 0, [":3: warning: Value 2", "%lld", ":4: warning: Value 1", "%f"], "error"),
    ("run printf_34_args.cu", 0, ["34 values", "takes 32"], "error"),
    ("check stride_overflow.cu", 1, ["seen[-18]", "wrapped round"], "rounded up"),
    ("check virtual_from_host.cu", 1, ["vtable", "1 error, no warnings"], "copy the data"),
    ("run too_many_registers.py", 1, ["registers", "[invalid-launch]"], "Traceback"),
    pytest.param(
        "run --timeout 100 fork_after_launch.py", 1, ["CUDA initialized before forking"], "timed", marks=posix
    ),
    ("prof invalid_launch_never_launched.cu", 0, ["[invalid-launch]"], "never launched"),
    ("prof needs_two_gpus.cu", 0, ["No kernels"], "never launched"),
    ("run unroll_warning.cu", 0, [], "warning"),
    ("run pasted_escape.cu", 1, ["ESC", "[pasted-character]"], "unqualified-id"),
]


@pytest.mark.parametrize(("command", "status", "wanted", "unwanted"), ROWS)
def test_the_message_names_the_cause(gputui, command, status, wanted, unwanted):
    done = gputui(*command.split(), cwd=MESSAGES)
    said = "\n".join(line for line in done.stderr.splitlines() if " | " not in line)
    assert (done.returncode, [words for words in wanted if words not in said]) == (status, []), said
    assert unwanted not in said


@pytest.mark.parametrize("flags", ["check --json", "prof --json", "prof --log-file", "prof --trace-json", "prof -f -o"])
def test_a_forgotten_output_name_costs_no_source_file(gputui, write_program, flags):
    first, second = write_program("int main() {}", "a.cu"), write_program("int main() {}", "b.cu")
    done = gputui(*flags.split(), first, second)
    assert (done.returncode, first.read_text()) == (2, "int main() {}")
    assert "a program's" in done.stderr


LAUNCHES = """
    import numpy as np
    from numba import cuda

    FACTOR = 2

    @cuda.jit(device=True)
    def scaled(x):
        return x * FACTOR

    @cuda.jit
    def scale(a):
        a[0] = scaled(a[0])

    a = cuda.to_device(np.ones(1))
    scale[1, 1](a)
"""


def test_a_global_that_changes_after_compiling_is_warned_of_once(gputui, write_program):
    done = gputui("run", write_program(LAUNCHES + "    for FACTOR in 2, 3, 4: scale[1, 1](a)\n    print(a[0])"))
    assert done.stdout == "16.0\n"
    assert done.stderr.count("[stale-global]") == 1 and "FACTOR is now 3, but scale still uses 2" in done.stderr


def test_a_timeout_among_many_launches_blames_no_endless_loop(gputui, write_program):
    done = gputui("run", "--timeout", 8, write_program(LAUNCHES + "    for _ in range(10**9): scale[1, 1](a)"))
    assert "launches and was still going" in done.stderr and "never ends" not in done.stderr


@posix
@pytest.mark.parametrize(("number", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_waits_for_the_import_that_it_lands_in(number, status):
    """msgspec would ignore the interruption of this import, and crash later."""
    script = f"""if True:
        import signal, sys, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        class Finder:
            def find_spec(self, name, *rest):
                if name == "datetime":
                    signal.raise_signal(signal.{number})
                    time.sleep(0.1)
                    print("the import went on")
        sys.meta_path.insert(0, Finder())
        from gputui.cli.main import main
        sys.argv[1:] = "prof", {str(MESSAGES / "too_many_registers.py")!r}
        sys.exit(main())"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (status, "the import went on\n"), done.stderr
