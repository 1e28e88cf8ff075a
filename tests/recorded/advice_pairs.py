"""Programs before and after their advice is taken. `python tests/recorded/advice_pairs.py OUT` times them on a GPU.

`advice/KIND.cu`, or `KIND.VARIANT.cu`, is both programs: `AFTER` is 0 in one and 1 in the other.
"""

import json
import os
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from gputui.files.source import Source
from gputui.hardware.measuring import Measurement

FOLDER = Path(__file__).resolve().parent / "advice"
PAIRS = sorted([*FOLDER.glob("*.cu"), *FOLDER.glob("*.py")])
RUNS = 3


def version(path, after):
    setting = f"AFTER = {after}" if path.suffix == ".py" else f"#define AFTER {after}"
    return Source(str(path), f"{setting}\n{path.read_text(encoding='utf-8')}")


def timed(measurement, folder):
    """The kernels' own time, and the span from the first of them to the end of all work."""
    (folder / "trace").unlink(missing_ok=True)
    process = measurement.start(())
    if process.wait():
        sys.exit(f"{folder.name} ended with status {process.returncode}")
    profile = measurement.profile((folder.name,), process.pid)
    end = max(each.start + each.ns for each in (*profile.launches, *profile.copies))
    return profile.device, sum(each.ns for each in profile.launches), end - profile.launches[0].start


def recording(scratch):
    def build(pair):
        path, after = pair
        (folder := Path(scratch, f"{path.name}-{after}")).mkdir()
        source = version(path, after)
        return Measurement(source, folder, ["-lcublas"] * ("cublas" in source.text)), folder

    versions = [(path, after) for path in PAIRS for after in (0, 1)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        built = list(pool.map(build, versions))
    pairs = {path.name: {"kernels_ns": [], "span_ns": []} for path in PAIRS}
    for (path, _), program in zip(versions, built, strict=True):
        devices, kernels, spans = zip(*(timed(*program) for _ in range(RUNS)), strict=True)
        pairs[path.name]["kernels_ns"].append(statistics.median(kernels))
        pairs[path.name]["span_ns"].append(statistics.median(spans))
    return {"device": devices[0], "pairs": pairs}


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        text = json.dumps(recording(scratch)).replace("}, ", "},\n ")
    Path(sys.argv[1]).write_text(text + "\n", encoding="utf-8")
