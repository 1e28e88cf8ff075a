"""Run by gputui for `speed.py`: the real CPU time of CuPy's operations over that of NumPy's, in one process."""

import json
import resource
import sys

import cupy
import numpy

OPERATIONS = """
a + b; a * 2 + 1; xp.sqrt(a); a.sum(); m.mean(axis=0); m.T.copy(); a.astype("i4"); xp.where(a > b, a, b); a[a > 0.5]
xp.arange(a.size); xp.concatenate([a, b]); a.cumsum(); xp.sort(a); xp.fft.rfft(m); m @ m[:, :256]
xp.random.rand(a.size)
"""


def cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_SELF)[:2])  # The clocks of `time` are virtual here.


def seconds(operation, names):
    began = cpu_seconds()
    for _ in range(3):
        eval(operation, names)
    return cpu_seconds() - began


def names_for(xp):
    a, b = map(xp.asarray, numpy.random.default_rng(0).random((2, 1 << 24), numpy.float32))
    return {"xp": xp, "a": a, "b": b, "m": a.reshape(4096, 4096)}


sides, ratios = [names_for(cupy), names_for(numpy)], {}
for operation in OPERATIONS.strip().replace("\n", "; ").split("; "):
    ours, theirs = (min(seconds(operation, names) for _ in range(int(sys.argv[1]))) for names in sides)
    ratios[operation] = ours / theirs
print(json.dumps(ratios))
