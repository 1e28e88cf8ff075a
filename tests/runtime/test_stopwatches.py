"""What a program's own clocks show, against what the same programs in `probes/` showed on an H100."""

import json
import os
import re
from pathlib import Path

import pytest

from gputui.executor.host_pages import CAN_TELL

PROBES = Path(__file__).with_name("probes")
FIRST_LAUNCHES = {
    "first_kernel": (624, 26),
    "second_kernel": (21, 12),
    "fourth_kernel": (16, 11),
    "first_again": (9, 9),
    "large_kernel": (863, 160),
    "large_again": (78, 90),
    "copy_64MiB_again": (6352, 6479),
} | ({"copy_64MiB_into_untouched_malloc": (51031, 52089)} if CAN_TELL else {})


@pytest.mark.parametrize("eager", [False, True])
def test_first_launches_cost_what_they_do_on_hardware(gputui, tmp_path, eager):
    """By the profile's times, since the program's own include this computer's."""
    environment = os.environ | {"CUDA_MODULE_LOADING": "EAGER" if eager else "LAZY"}
    done = gputui("prof", "--json", tmp_path / "p.json", PROBES / "first_launches.cu", env=environment)
    profile, labels = json.loads((tmp_path / "p.json").read_text()), done.stdout.split()[::2]
    reads = [each["correlation"] for each in profile["clock_reads"]]
    spent = {
        label: sum(call["ns"] for call in profile["calls"] if start < call["correlation"] <= stop) / 1000
        for label, start, stop in zip(labels, reads[::2], reads[1::2], strict=True)
    }
    assert {name: spent[name] for name, real in FIRST_LAUNCHES.items() if not 0.5 < spent[name] / real[eager] < 2} == {}


def test_a_kernels_clock_reads_as_on_hardware_whatever_it_prints_later(gputui):
    cycles = re.findall(r"\d+\.\d", gputui("run", PROBES / "cycles_in_kernel.cu").stdout)
    assert list(map(float, cycles)) == pytest.approx([4.6, 29, 265], rel=0.15)


SLOW = """
    #include <ctime>
    __global__ void slow() { __nanosleep(900000); }
    int main() { %s cudaDeviceSynchronize(); }
"""


@pytest.mark.parametrize(
    ("code", "warnings"),
    [
        ("for (int i = 0; i < 3; i++) { clock(); for (int j = 0; j < 500; j++) slow<<<1, 1>>>(); clock(); }", 1),
        ("slow<<<1, 1>>>(); clock(); slow<<<1, 1>>>(); cudaDeviceSynchronize(); clock();", 0),
    ],
)
def test_run_warns_once_of_a_clock_that_stops_too_soon(gputui, write_program, code, warnings):
    assert gputui("run", write_program(SLOW % code, "a.cu")).stderr.count("[early-clock]") == warnings


@pytest.mark.parametrize("launches", [1000, 1500])
def test_prof_says_when_the_queue_was_full(gputui, write_program, launches):
    done = gputui("prof", write_program(SLOW % f"for (int j = 0; j < {launches}; j++) slow<<<1, 1>>>();", "a.cu"))
    assert ("The launch queue filled" in done.stderr) == (launches > 1024)
