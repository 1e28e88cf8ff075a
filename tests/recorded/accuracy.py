"""Compares the model with the recordings: `python tests/recorded/accuracy.py FOLDER...`. Exits 0 if targets hold."""

import itertools
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

NUMBAS_OWN_KERNELS = ("__vectorized_", "__gufunc_", "gpu_reduce_")
CLEARLY_SLOWER = 1.5
TARGETS = {
    "kernel time, median error": (0, 0.12),
    "launches within 2x": (0.97, 1),
    "launches within 4x": (1, 1),
    "pairs in the right order": (0.97, 1),
    "copy time, median error": (0, 0.15),
    "instructions, median error": (0, 0.2),
    "registers, median error": (0, 0.15),
    "sectors per request within 5%": (0.9, 1),
    "bank passes per request within 25%": (0.9, 1),
    "no local memory where hardware has none": (0.97, 1),
}


def programs_in(folders):
    return sorted(path for folder in folders for path in Path(folder).iterdir() if path.suffix in (".py", ".cu"))


def recording_of(program):
    return json.loads(program.with_suffix(".json").read_text(encoding="utf-8"))


def device_of(program):
    return Path(__file__).with_name("h200.toml") if "H200" in recording_of(program).get("device", "") else "h100"


def profile_of(program):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "profile.json")
        words = "prof", "--device", device_of(program), "--json", out, program
        subprocess.run([sys.executable, "-m", "gputui", *words], capture_output=True, check=True)
        return json.loads(out.read_text(encoding="utf-8"))


def paired(recorded, modelled, key):
    """Each recorded row with the next modelled one of the same key, or with one that took no time."""
    waiting = defaultdict(list)
    for row in modelled:
        waiting[key(row)].append(row)
    return [(row, waiting[key(row)].pop(0) if waiting[key(row)] else {"ns": 0}) for row in recorded]


def own_launches(recording):
    rows = recording["launches"]
    return [row for row in rows if not (row.get("library") or row["kernel"].startswith(NUMBAS_OWN_KERNELS))]


def launch_pairs(recording, profile):
    return paired(own_launches(recording), profile["launches"], lambda row: row["kernel"].partition("<")[0])


def ratios(pairs, field):
    return [ours[field] / real[field] for real, ours in pairs if real.get(field)]


def errors(pairs, field):
    return [abs(ratio - 1) for ratio in ratios(pairs, field)]


def agreements(counters, memory, amount, tolerance):
    for (real, ours), stem in itertools.product(counters, (f"{memory}_load", f"{memory}_store")):
        if real.get(f"{stem}_requests") and f"{stem}_{amount}" in real:
            each = (max(1, side[f"{stem}_{amount}"] / max(1, side[f"{stem}_requests"])) for side in (real, ours))
            yield math.isclose(*each, rel_tol=tolerance)


def scores(runs):
    """`runs` holds each program's recording and profile. A score with no occasion is left out."""
    launches, copies, ranked = [], [], []
    for recording, profile in runs:
        launches += (pairs := launch_pairs(recording, profile))
        for slow, fast in itertools.permutations(pairs, 2):
            ranked += [slow[1]["ns"] > fast[1]["ns"]] * (slow[0]["ns"] >= CLEARLY_SLOWER * fast[0]["ns"])
        if not any(row.get("library") for row in recording["launches"]):
            copies += paired(recording["copies"], profile["copies"], lambda row: (row["direction"], row["bytes"]))
    counters = [(real["counters"], ours["counters"]) for real, ours in launches if "counters" in real]
    samples = (
        errors(launches, "ns"),
        [1 / 2 <= ratio <= 2 for ratio in ratios(launches, "ns")],
        [1 / 4 <= ratio <= 4 for ratio in ratios(launches, "ns")],
        ranked,
        errors(copies, "ns"),
        errors(counters, "warp_instructions"),
        errors(launches, "registers"),
        list(agreements(counters, "global", "sectors", 0.05)),
        list(agreements(counters, "shared", "wavefronts", 0.25)),
        [not ours["local_load_requests"] for real, ours in counters if real.get("local_load_requests") == 0],
    )
    return {
        name: statistics.mean(sample) if isinstance(sample[0], bool) else statistics.median(sample)
        for name, sample in zip(TARGETS, samples, strict=True)
        if sample
    }


def missed(figures):
    return {name: figure for name, figure in figures.items() if not TARGETS[name][0] <= figure <= TARGETS[name][1]}


def main(folders):
    programs = programs_in(folders)
    runs = list(zip(map(recording_of, programs), ThreadPoolExecutor(2).map(profile_of, programs), strict=True))
    for program, run in zip(programs, runs, strict=True):
        print(f"{program.name}:", *(f"{ratio:.2f}" for ratio in ratios(launch_pairs(*run), "ns")))
    print(f"{len(programs)} programs, {sum(len(launch_pairs(*run)) for run in runs)} launches")
    figures = scores(runs)
    for name, figure in figures.items():
        print(f"{name}: {figure:.1%}")
    return bool(missed(figures))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
