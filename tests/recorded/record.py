"""Records programs on a GPU: `python tests/recorded/record.py FOLDER PROGRAM...` writes FOLDER/NAME.json."""

import json
import statistics
import sys
from pathlib import Path

from gputui.files.source import read_source
from gputui.hardware.measuring import measure

RUNS = 3
LAUNCH_FIELDS = ("kernel", "grid", "block", "registers", "static_shared", "dynamic_shared")
COPY_FIELDS = ("direction", "bytes", "pinned")


def rows(runs, fields):
    for same in zip(*runs, strict=True):
        times = [each.ns for each in same]
        yield {name: getattr(same[0], name) for name in fields} | {"ns": statistics.median(times), "ns_runs": times}


def recording(program):
    statuses, outputs, profiles = zip(*(measure(read_source(program)) for _ in range(RUNS)), strict=True)
    if any(statuses) or len(set(outputs)) > 1:
        sys.exit(f"{program} fails, or prints something else each time: {outputs}")
    copies = [[copy for copy in each.copies if copy.direction != "memset"] for each in profiles]
    return {
        "device": profiles[0].device,
        "stdout": outputs[0],
        "launches": list(rows([each.launches for each in profiles], LAUNCH_FIELDS)),
        "copies": list(rows(copies, COPY_FIELDS)),
    }


if __name__ == "__main__":
    for program in sys.argv[2:]:
        text = json.dumps(recording(program)).replace("{", "\n {").lstrip()
        Path(sys.argv[1], Path(program).with_suffix(".json").name).write_text(text + "\n", encoding="utf-8")
