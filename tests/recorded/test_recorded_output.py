"""Each recorded program prints what it printed on the H100, and launches the same kernels in about the same time.

The same run supplies its kernels, as the executor widened them, to be compiled for an Apple laptop.
"""

import json
import os
import re
import statistics
from pathlib import Path

import pytest
from accuracy import (
    device_of,
    launch_pairs,
    missed,
    own_launches,
    profile_of,
    programs_in,
    ratios,
    recording_of,
    scores,
)
from apple import MEMORY_ROUTINES, compile_for_m1

from gputui.executor.codegen.control import ENTRY

FOLDERS = [Path(__file__).with_name(name) for name in ("python", "cuda", "modern", "cupy", "unfitted")]
PROGRAMS = programs_in(FOLDERS)
QUICK = {
    *("first_kernel", "access_patterns", "matmul", "transpose", "reduction_ladder"),
    *("histogram", "divergence", "mandelbrot", "pinned_copies"),
    *("elementwise_distances", "numba_letter_counts", "monte_carlo"),
    *("vector_add_64", "hello_world", "check_macro", "cube_sums_clock", "device_query"),
}
EAVESDROPPER = Path(__file__).with_name("eavesdropper")
FLOAT = re.compile(r"(-?\d+\.\d+(?:e[+-]\d+)?|-?\de[+-]\d+)")


def words_and_floats(text):
    pieces = FLOAT.split(text)
    return pieces[::2], [float(piece) for piece in pieces[1::2]]


def shapes(document, kernels):
    return [(row["kernel"], row["grid"], row["block"]) for row in document["launches"] if row["kernel"] in kernels]


def label(program):
    """Two folders may hold programs of one name."""
    return f"{program.parent.name}-{program.name}"


@pytest.fixture(scope="session")
def profiles(tmp_path_factory, worker_id):
    """A folder that all of this run's workers share, so that the scores need not run the programs again."""
    base = tmp_path_factory.getbasetemp()
    (folder := (base if worker_id == "master" else base.parent) / "profiles").mkdir(exist_ok=True)
    return folder


@pytest.mark.parametrize(
    "program",
    [pytest.param(path, id=label(path), marks=() if path.stem in QUICK else pytest.mark.slow) for path in PROGRAMS],
)
def test_matches_the_hardware_and_compiles_for_arm64(gputui, tmp_path, tmp_path_factory, profiles, program):
    recording, widened = recording_of(program), tmp_path_factory.mktemp("widened")
    environment = os.environ | {"PYTHONPATH": str(EAVESDROPPER), "WIDENED_KERNELS": str(widened)}
    done = gputui("prof", "--device", device_of(program), "--json", tmp_path / "profile.json", program, env=environment)
    assert done.returncode == 0, done.stderr

    (words, floats), (recorded_words, recorded_floats) = map(words_and_floats, (done.stdout, recording["stdout"]))
    assert words == recorded_words
    assert floats == pytest.approx(recorded_floats, rel=1.5e-3)

    profile = json.loads((tmp_path / "profile.json").read_text(encoding="utf-8"))
    (tmp_path / "profile.json").replace(profiles / label(program))
    kernels = {row["kernel"] for row in own_launches(recording)}
    if program.parent.name == "cupy":  # CuPy's own kernels are estimates, and count only in the sum.
        kernels &= {row["kernel"] for row in profile["launches"] if not row["library"]}
        assert (
            2 / 3
            < sum(row["ns"] for row in profile["launches"]) / sum(row["ns"] for row in recording["launches"])
            < 1.5
        )
    has_graph = "cudaGraphLaunch" in program.read_text(encoding="utf-8")  # Its branches may start in any order.
    ours, real = (sorted(shapes(each, kernels), key=lambda row: row[0] * has_graph) for each in (profile, recording))
    assert ours == real
    if times := ratios([pair for pair in launch_pairs(recording, profile) if pair[0]["kernel"] in kernels], "ns"):
        assert program.parent.name == "modern" or 0.4 < statistics.geometric_mean(times) < 2  # Those are scored below.

    objects = [compile_for_m1(**json.loads(file.read_bytes())) for file in widened.iterdir()]
    assert len(objects) >= len({row["kernel"] for row in profile["launches"] if row["analysis"] is not None})
    for defined, needed in objects:
        assert ENTRY in defined
        assert needed <= MEMORY_ROUTINES


def runs_in(folders, profiles):
    for program in programs_in(folders):
        saved = profiles / label(program)
        yield recording_of(program), json.loads(saved.read_bytes()) if saved.exists() else profile_of(program)


@pytest.mark.slow
@pytest.mark.parametrize("folders", [FOLDERS[:2], FOLDERS[-1:]], ids=["fitted", "unfitted"])
def test_times_and_counters_meet_their_targets(profiles, folders):
    assert missed(scores(runs_in(folders, profiles))) == {}


@pytest.mark.slow
def test_modern_kernels_and_libraries_meet_theirs(profiles):
    runs = list(runs_in(FOLDERS[2:3], profiles))
    figures = scores(runs)
    assert figures["kernel time, median error"] <= 0.2 and figures["launches within 2x"] >= 0.9
    with_libraries = [run for run in runs if any(row.get("library") for row in run[0]["launches"])]
    totals = [[sum(row["ns"] for row in side["launches"]) for side in run] for run in with_libraries]
    assert statistics.mean(1 / 2 <= ours / real <= 2 for real, ours in totals) >= 0.8
