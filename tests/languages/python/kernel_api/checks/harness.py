"""Runs every `check_*` function beside this file, and prints what went wrong in each as JSON."""

import importlib
import json
import traceback
import warnings
from pathlib import Path

import numpy as np
from numba import cuda


def each(function, *inputs, dtype):
    """`function` applied on the device to each position of the inputs, one thread for each."""
    device_function = cuda.jit(device=True)(function)

    @cuda.jit
    def one(out, a):
        out[cuda.grid(1)] = device_function(a[cuda.grid(1)])

    @cuda.jit
    def two(out, a, b):
        out[cuda.grid(1)] = device_function(a[cuda.grid(1)], b[cuda.grid(1)])

    out = np.zeros(len(inputs[0]), dtype)
    (one, two)[len(inputs) - 1][1, len(out)](out, *map(np.asarray, inputs))
    return out


def filled(kernel, count, dtype=np.int64, *args, launch=(1, 1)):
    """The first argument of `kernel` after one launch, as a list."""
    out = np.zeros(count, dtype)
    cuda.jit(kernel)[launch](out, *args)
    return out.tolist()


def main():
    warnings.simplefilter("ignore")
    failures = {}
    for path in sorted(Path(__file__).parent.glob("*_checks.py")):
        for name, check in vars(importlib.import_module(path.stem)).items():
            if name.startswith("check_"):
                try:
                    check()
                    failures[name] = ""
                except Exception:
                    failures[name] = traceback.format_exc()
    print(json.dumps(failures))


if __name__ == "__main__":
    main()
