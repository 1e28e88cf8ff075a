"""What one command costs, over its whole process tree."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

POLL_SECONDS = 0.01


class Cost(NamedTuple):
    wall: float
    cpu: float
    printed: str


def cost_of(command, environment=None):
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(command, env=os.environ | (environment or {}), capture_output=True, text=True)
    wall, after = time.perf_counter() - start, os.times()
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(wall, cpu, done.stdout)


def best_of(tries, measure):
    """Other work on the machine only ever adds time, so the least is the truest."""
    costs = [measure() for _ in range(tries)]
    return Cost(min(cost.wall for cost in costs), min(cost.cpu for cost in costs), costs[0].printed)


def peak_bytes(command):
    """The largest sum of resident memory, sampled."""
    peak = 0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as errors:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(member.memory_info().rss for member in (process, *process.children(True))))
            time.sleep(POLL_SECONDS)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{command} failed:\n{errors.read()}")
    return peak
