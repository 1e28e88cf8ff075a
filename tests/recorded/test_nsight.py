"""`ncu` against Nsight Compute on the H100, for launches of 5 us or more."""

import csv
import statistics
from collections import defaultdict
from pathlib import Path

import pytest
from accuracy import paired, programs_in, recording_of

STALLS = ("long_scoreboard", "short_scoreboard", "barrier", "wait", "math_pipe_throttle", "mio_throttle", "lg_throttle")
NAMES = {
    "warp_instructions": "smsp__inst_executed.sum",
    "dram_read_bytes": "dram__bytes_read.sum",
    "achieved_occupancy_pct": "sm__warps_active.avg.pct_of_peak_sustained_active",
    "l1_hit_pct": "l1tex__t_sector_hit_rate.pct",
    "compute_throughput_pct": "sm__throughput.avg.pct_of_peak_sustained_elapsed",
    "memory_throughput_pct": "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
    **{f"stall_{why}": f"smsp__average_warps_issue_stalled_{why}_per_issue_active.ratio" for why in STALLS},
}
SIDES = ("compute_throughput_pct", "memory_throughput_pct")


def counters_of(gputui, program):
    done = gputui("shell", "--device", "h100", "ncu", "--csv", "--metrics", ",".join(NAMES.values()), program)
    launches = defaultdict(dict)
    for row in csv.DictReader(line for line in done.stdout.splitlines() if line.startswith('"')):
        kernel = row["Kernel Name"].partition("(")[0].partition("<")[0].split()[-1]
        launches[row["ID"]] |= {"kernel": kernel, row["Metric Name"]: float(row["Metric Value"].replace(",", ""))}
    recorded = [row for row in recording_of(program)["launches"] if "stall_barrier" in row.get("counters", {})]
    for real, ours in paired(recorded, launches.values(), lambda row: row["kernel"].partition("<")[0]):
        if real["ns"] >= 5000:
            yield real["counters"], {key: ours[name] for key, name in NAMES.items()}


def share_with_the_right_leader(pairs, keys):
    ranked = ((sorted(keys, key=real.get, reverse=True), real, ours) for real, ours in pairs)
    clear = ((order[0], ours) for order, real, ours in ranked if real[order[0]] >= 1.5 * real[order[1]])
    return statistics.mean(max(keys, key=ours.get) == first for first, ours in clear)


@pytest.mark.slow
def test_nsights_figures_meet_their_targets(gputui):
    programs = [each for each in programs_in([Path(__file__).with_name("cuda")]) if "stall_" in str(recording_of(each))]
    pairs = [pair for program in programs for pair in counters_of(gputui, program)]
    for key, least, target in (("warp_instructions", 1, 0.15), ("dram_read_bytes", 1e6, 0.1)):
        assert statistics.median(abs(ours[key] / real[key] - 1) for real, ours in pairs if real[key] >= least) <= target
    for key, target in {"achieved_occupancy_pct": 5, "l1_hit_pct": 5, **dict.fromkeys(SIDES, 8)}.items():
        assert statistics.median(abs(ours[key] - real[key]) for real, ours in pairs) <= target
    assert share_with_the_right_leader(pairs, SIDES) >= 0.9
    assert share_with_the_right_leader(pairs, [f"stall_{why}" for why in STALLS]) >= 0.75
