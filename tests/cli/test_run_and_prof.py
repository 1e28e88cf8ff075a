import json
import re

import pytest

from gputui.tui.editor.samples import samples

FILL = """
    import sys, time
    from numba import cuda

    @cuda.jit
    def fill(a):
        a[cuda.grid(1)] = 1

    a = cuda.device_array(256)
"""


def test_run_is_like_python(gputui, write_program, tmp_path):
    write_program("NAME = 'sibling'", "helper.py")
    write_program("raise SystemExit('a file in the current folder stood in for a library')", "msgspec.py")
    program = write_program("""
        import atexit, sys, helper
        atexit.register(print, "last")
        left_open = open("result.txt", "w")
        left_open.write("kept")
        print(__name__, helper.NAME, input(), sys.argv[1:])
        print("to stderr", file=sys.stderr)
        sys.exit(3)
    """)
    done = gputui("run", program, "-n", "two words", "--", stdin="typed\n", cwd=tmp_path)
    assert done.stdout == "__main__ sibling typed ['-n', 'two words', '--']\nlast\n"
    assert (done.stderr, done.returncode) == ("to stderr\n", 3)
    assert (tmp_path / "result.txt").read_text() == "kept"


def test_reading_a_clock_gets_one_line(gputui, write_program):
    done = gputui("run", write_program(FILL + "    time.time(); fill[256, 1](a); cuda.synchronize(); time.time()"))
    assert re.fullmatch(r".*modelled.*H100.*\n", done.stderr)


def test_prof_prints_both_tables_on_stderr_and_writes_json(gputui, write_program, tmp_path):
    program = write_program(FILL + "    fill[2, 128](a); fill[2, 128](a); print(a.copy_to_host().sum())")
    done = gputui("prof", "--json", tmp_path / "out.json", program)
    assert (done.returncode, done.stdout) == (0, "256.0\n")
    assert re.search(
        r"(?s)Profiling result:.*GPU activities:.*API calls:.*Timing methods \(.*H100.*modelled", done.stderr
    )
    document = json.loads((tmp_path / "out.json").read_text())
    assert [(row["kernel"], row["counters"]["global_store_sectors"]) for row in document["launches"]] == [
        ("fill", 64)
    ] * 2
    assert [(row["direction"], row["bytes"]) for row in document["copies"]] == [("DtoH", 2048)]


def test_the_profile_survives_the_programs_failure(gputui, write_program):
    done = gputui("prof", write_program(FILL + "    fill[2, 128](a); 1 / 0"), "--sample")
    assert done.returncode == 1
    assert done.stderr.count("ZeroDivisionError") == 1
    assert "--sample comes after the file" in done.stderr
    assert "GPU activities:" in done.stderr
    assert done.stderr.endswith("======== Error: Application returned non-zero code 1\n")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (FILL, 5, "fill is defined but never launched"),
        (FILL + "    fill[1, 2048](a)", 9, "the limit is 1024"),
        (FILL + "    fill[2**14, 128](a); cuda.synchronize()", 6, "out-of-bounds"),
        (FILL.replace("= 1", "= 'one'") + "    fill[2, 128](a)", 6, "compile-error"),
        (FILL.replace("(a):", "(a)"), 5, "expected ':'"),
    ],
    ids=["never launched", "invalid launch", "wild kernel", "typing error", "syntax error"],
)
def test_bad_programs_get_the_line_and_no_frames_of_ours(gputui, write_program, tmp_path, text, line, words):
    done = gputui("prof", write_program(text).name, cwd=tmp_path)
    assert done.returncode == 1
    assert re.search(rf"^program.py:{line}: error: .*\n(.*\n)*? +{line} \| ", done.stderr, re.MULTILINE), done.stderr
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_sampling_says_that_its_figures_are_estimates(gputui, write_program, tmp_path):
    program = write_program(FILL.replace("256", "1 << 24") + "    fill[1 << 16, 256](a)")
    done = gputui("prof", "--sample", "--json", tmp_path / "out.json", program)
    assert "estimates" in done.stderr
    assert "results are invalid" in done.stderr
    document = json.loads((tmp_path / "out.json").read_text())
    assert document["sampled"]
    assert document["launches"][0]["counters"]["global_store_requests"] == pytest.approx(1 << 19, rel=0.01)


@pytest.mark.parametrize("name", samples())
def test_every_sample_runs_and_is_right(gputui, name):
    done = gputui("run", samples()[name])
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r"correct: (\w+)", done.stdout)) == {"True"}
