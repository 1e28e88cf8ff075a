"""In-kernel clocks tick at the pace of the modelled launch."""

import json
import re
from pathlib import Path

import pytest

CYCLES_PER_NS = 1.98


def launches(gputui, tmp_path, program):
    done = gputui("prof", "--json", tmp_path / "out.json", program)
    assert done.returncode == 0, done.stderr
    return done, json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))["launches"]


def test_the_slowest_block_accounts_for_the_kernels_time(gputui, tmp_path):
    done, rows = launches(gputui, tmp_path, Path(__file__).parents[2] / "recorded/cuda/cube_sums_clock.cu")
    slowest = [int(cycles) for cycles in re.findall(r"slowest block (\d+) cycles", done.stderr)]
    for cycles, row in zip(slowest, (rows[2], rows[5]), strict=True):
        assert 0.5 < cycles / CYCLES_PER_NS / row["ns"] <= 1


def test_a_spin_on_the_clock_takes_as_long_as_it_asks(gputui, write_program, tmp_path):
    program = """
        #include <cstdio>
        __device__ int launches;
        __global__ void spin(long long cycles) {
            for (long long start = clock64(); clock64() - start < cycles;) {}
            if (threadIdx.x + blockIdx.x == 0) printf("%d", ++launches);
        }
        __global__ void quiet(long long cycles) {
            long long start = clock64();
            while (clock64() < start + cycles) {}
        }
        int main() {
            quiet<<<1, 1>>>(198000);
            quiet<<<264, 1024>>>(1980000000);
            quiet<<<528, 1024>>>(1980000);
            spin<<<2, 64>>>(1000);
            spin<<<2, 64>>>(1000);
            cudaDeviceSynchronize();
        }"""
    done, rows = launches(gputui, tmp_path, write_program(program, "spin.cu"))
    two_waves = 2e6
    assert [row["ns"] for row in rows[:3]] == pytest.approx([1e5, 1e9, two_waves], rel=0.02)
    assert done.stdout == "12"
