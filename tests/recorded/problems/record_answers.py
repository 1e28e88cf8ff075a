"""`python tests/recorded/problems/record_answers.py OUT.json [PROGRAM...]`, on a real GPU.

Records the time of every problem's solution and naive answer, in microseconds: the median of five runs.
"""

import json
import statistics
import sys
from itertools import pairwise
from pathlib import Path

from gputui.course.format import load_course
from gputui.files.source import read_source
from gputui.hardware.measuring import measure


def record(paths):
    status, output, profile = measure(
        read_source(str(Path(__file__).with_name("run_answers.py"))), list(map(str, paths))
    )
    print(*(line for line in output.splitlines() if status or " is wrong: " in line), sep="\n")
    work = sorted([*profile.launches, *profile.copies], key=lambda each: each.start)
    marks = [at for at, each in enumerate(work) if getattr(each, "kernel", "") == "mark"]
    runs = [sum(each.ns for each in work[first + 1 : last]) / 1000 for first, last in pairwise(marks)][::2]
    repeats = len(runs) // len(paths)
    medians = (statistics.median(runs[at : at + repeats]) for at in range(0, len(runs), repeats))
    times = {f"{path.parent.name}/{path.name}": us for path, us in zip(paths, medians, strict=True)}
    return {"device": profile.device, "us": times}


if __name__ == "__main__":
    problems = [lesson for lesson in load_course().lessons if lesson.medals]
    chosen = list(map(Path, sys.argv[2:])) or [
        path for each in problems for path in sorted(each.folder.glob("solution*"))
    ]
    Path(sys.argv[1]).write_text(json.dumps(record(chosen), indent=1) + "\n", encoding="utf-8")
