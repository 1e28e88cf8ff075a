"""Measures gputui's speed and memory against their targets. docs/performance.md explains each row."""

import argparse
import compileall
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measure import Cost, best_of, cost_of, peak_bytes
from terminal import Session

from gputui.course.format import load_course
from gputui.device.catalog import load_device
from gputui.files.source import read_source
from gputui.folders import PACKAGE
from gputui.languages.cuda_c import toolchain
from gputui.worker.languages import PYTHON
from gputui.worker.messages import Job, Settings
from gputui.worker.process import Worker
from gputui.worker.run import Run

WORKLOADS = str(Path(__file__).with_name("workloads.py"))
C_WORKLOADS = str(Path(__file__).with_name("workloads.cu"))
RECORDED = Path(__file__).parents[1] / "recorded"
FIRST_KERNEL = str(RECORDED / "python" / "first_kernel.py")
VECTOR_ADD = RECORDED / "cuda" / "vector_add_64.cu"
PROF, PLAIN = [sys.executable, "-m", "gputui", "prof"], [sys.executable]
CHECK = [sys.executable, "-m", "gputui", "check"]
TRIVIAL_NJIT = "from numba import njit; njit(lambda x: x + 1)(1)"
LARGE, SIMULATED, TINY = 1 << 24, 1 << 12, 32
"""Elements in a vector add."""
REAL_LAUNCH_SECONDS = 37e-6
"""What Numba takes to launch a kernel with three device arrays on the H100's host."""
MB = 1e6
WORKBENCH, SAMPLE = [sys.executable, "-m", "gputui"], Path(__file__).parents[2] / "kernels" / "vector_add.py"
LESSON_CHECK = """
import sys
from pathlib import Path
from gputui.course.checking.check import check
from gputui.course.format import load_lesson
from gputui.files.source import read_source
sys.exit(not check(load_lesson(Path(sys.argv[1]).parent), read_source(sys.argv[1]), 0).passed)
"""
EMPTY_APP = """
from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self): yield Label("Run F5")
Empty().run()
"""
THRUST_SORT = """#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
int main() {
    thrust::device_vector<int> keys(10000);
    thrust::sequence(keys.begin(), keys.end(), 9999, -1);
    thrust::sort(keys.begin(), keys.end());
    return keys[0];
}
"""
SGEMM = """#include <cublas_v2.h>
int main(int, char** words) {
    const int n = 4096;
    float *a, *c, one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle), cudaMalloc(&a, 8 * n * n), cudaMalloc(&c, 4 * n * n), cudaMemset(a, 60, 8 * n * n);
    for (int left = atoi(words[1]); left; left--)
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a, n, a + n * n, n, &zero, c, n);
}
"""
NUMPY_PRODUCT = "import numpy, sys; a, b = numpy.ones((2, 4096, 4096), 'f4'); [a @ b for _ in range(int(sys.argv[1]))]"
PEER = Path(__file__).with_name("peer")
PEER_WORKLOADS = {
    "add": (4096, 60),
    "stencil": (4096, 60),
    "naive_matmul": (1024, 2),
    "tiled_matmul": (1024, 2),
    "mandelbrot": (2048, 10),
}
CLIFFS = {
    "300 equal launches against 3": ("equal_launches.cu 3", "equal_launches.cu 300", 1, 2),
    "a kernel that reads the clock, beside 1 GiB": (
        "clock_copies_memory.cu",
        "-D CLOCK clock_copies_memory.cu",
        1,
        1.5,
    ),
    "512 MB of managed memory against 1 MB": (
        "managed_size_slows_launches.cu 1",
        "managed_size_slows_launches.cu 512",
        1,
        1.5,
    ),
    "each of 30,000 allocations against 3,000": (
        "many_live_allocations.cu 3000",
        "many_live_allocations.cu 30000",
        10,
        1.5,
    ),
    "launches that all differ against equal ones": ("varying_launches.cu 4000 0", "varying_launches.cu 4000 1", 1, 1.5),
}
"""The base, the cliff, how many times the work it has, and the target."""
SETTLE_SECONDS = 3
"""Long enough for the workbench to have a worker warm."""


class Row(NamedTuple):
    what: str
    ratio: float
    detail: str
    at_most: float = math.inf
    at_least: float = 0

    @property
    def met(self):
        return self.at_least <= self.ratio <= self.at_most

    def __str__(self):
        target = f">= {self.at_least:,g}" if self.at_least else f"<= {self.at_most:g}"
        return f"{self.what:<44}{self.ratio:>12,.2f}x  {target:<11}{'met' if self.met else 'MISSED':<8}{self.detail}"


def workload(runner, name, side, repeats, elements=LARGE):
    return [*runner, WORKLOADS, name, side, str(repeats), str(elements)]


def per_repeat(tries, repeats, measure):
    """A long run less a short one, so that start-up and compilation drop out."""
    short, long = best_of(tries, lambda: measure(1)), best_of(tries, lambda: measure(1 + repeats))
    if long.wall <= short.wall:
        raise SystemExit("A longer run took less time than a shorter one: the machine is too busy to measure on.")
    return Cost((long.wall - short.wall) / repeats, (long.cpu - short.cpu) / repeats, long.printed)


def one_call(tries, repeats, runner, name, side, elements=LARGE, environment=None):
    return per_repeat(tries, repeats, lambda n: cost_of(workload(runner, name, side, n, elements), environment))


def serial(tries):
    for name, serial_repeats, target in (("add", 200, 20), ("matmul", 10, 3), ("mandelbrot", 10, 0.6)):
        ours, loop = one_call(tries, 10, PROF, name, "gpu"), one_call(tries, serial_repeats, PLAIN, name, "cpu")
        if not math.isclose(float(ours.printed), float(loop.printed), rel_tol=2e-3):
            raise SystemExit(f"{name} gave {ours.printed}, and the serial loop {loop.printed}")
        detail = f"{ours.cpu * 1e3:.0f} ms against {loop.cpu * 1e3:.0f} ms of CPU"
        yield Row(f"{name} against serial @njit", ours.cpu / loop.cpu, detail, at_most=target)


def simulator(tries):
    ours = LARGE / one_call(tries, 50, PROF, "add", "gpu").wall
    theirs = SIMULATED / one_call(tries, 3, PLAIN, "add", "gpu", SIMULATED, {"NUMBA_ENABLE_CUDASIM": "1"}).wall
    detail = f"{ours:,.0f} against {theirs:,.0f} threads a second"
    yield Row("add against Numba's simulator", ours / theirs, detail, at_least=10_000)


def cores(tries):
    def seconds(name, count, repeats):
        job = Job(read_source(WORKLOADS), Settings(device=load_device(), cores=count), (name, "gpu", str(repeats)))
        start = time.perf_counter()
        *events, finished = Run(Worker(PYTHON, captured=True), job)
        if finished.status:
            raise SystemExit(f"{name} failed: {events}")
        return Cost(time.perf_counter() - start, 0, "")

    for name, repeats in (("matmul", 30), ("histogram", 60)):
        one, two = (per_repeat(tries, repeats, partial(seconds, name, count)).wall for count in (1, 2))
        yield Row(
            f"{name} on two cores against one", one / two, f"{two * 1e3:.0f} against {one * 1e3:.0f} ms", at_least=1.7
        )


def pocl(tries):
    theirs = [*PLAIN, PEER / "on_opencl.py"]
    if subprocess.run([*theirs, "add", "16", "1"], capture_output=True).returncode:
        print("against PoCL: skipped, since it needs pyopencl and Debian's pocl-opencl-icd")
        return
    ratios = []
    for name, (side, launches) in PEER_WORKLOADS.items():
        ours, peer = (
            per_repeat(
                tries, launches, lambda n, each=each, name=name, side=side: cost_of([*each, name, str(side), str(n)])
            )
            for each in ([*PROF, PEER / "on_cuda.cu"], theirs)
        )
        if not math.isclose(float(ours.printed), float(peer.printed), rel_tol=2e-3):
            raise SystemExit(f"{name} gave {ours.printed}, and PoCL {peer.printed}")
        ratios.append(ours.cpu / peer.cpu)
        yield Row(
            f"{name} against PoCL",
            ratios[-1],
            f"{ours.cpu * 1e3:.0f} against {peer.cpu * 1e3:.0f} ms of CPU",
            at_most=3,
        )
    yield Row("their geometric mean", statistics.geometric_mean(ratios), "", at_most=0.5)


def cliffs(tries):
    for what, (base, cliff, work, target) in CLIFFS.items():
        commands = (
            [*PROF, *(Path(__file__).with_name("cliffs") / word if ".cu" in word else word for word in each.split())]
            for each in (base, cliff)
        )
        low, high = (best_of(1 + tries, partial(cost_of, command)).cpu for command in commands)
        yield Row(what, high / low / work, f"{high:.2f} against {low:.2f} s of CPU", at_most=target)


def startup(tries):
    ours = best_of(2 * tries, lambda: cost_of([*PROF, FIRST_KERNEL])).wall
    numba = best_of(2 * tries, lambda: cost_of([*PLAIN, "-c", TRIVIAL_NJIT])).wall
    yield Row("prof first_kernel.py against one @njit", ours / numba, f"{ours:.2f} against {numba:.2f} s", at_most=2.5)


def launches(tries):
    fewer, many = (one_call(tries, count, PROF, "add", "gpu", TINY).wall for count in (25_000, 100_000))
    yield Row("100,000 launches against real ones", many / REAL_LAUNCH_SECONDS, f"{many * 1e6:.0f} us each", at_most=10)
    yield Row("time per launch, 100,000 against 25,000", many / fewer, "1 is linear", at_most=1.25)
    base, half, whole = (peak_bytes(workload(PROF, "add", "gpu", count, TINY)) for count in (1, 100_000, 200_000))
    detail = f"{base / MB:.0f} MB, and {half / MB:.0f} MB at 100,000"
    yield Row("memory per launch, 200,000 against 100,000", (whole - base) / (half - base) / 2, detail, at_most=1.25)


def peaks(what, runner, factor):
    for elements in (4_000_000, 40_000_000):
        arrays = 6 * 4 * elements  # Three float32 arrays, on the host and on the device.
        peak, allowed = peak_bytes(workload(runner, "add", "gpu", 1, elements)), 300 * MB + factor * arrays
        detail = f"{peak / MB:.0f} MB of {allowed / MB:.0f} MB"
        yield Row(f"{what} with {arrays / MB:.0f} MB of arrays", peak / allowed, detail, at_most=1)


def memory(tries):
    yield from peaks("peak memory", PROF, 1.2)


def check_memory(tries):
    yield from peaks("check's peak memory", CHECK, 5)


def check_time(tries):
    programs = sorted([*RECORDED.glob("python/*.py"), *RECORDED.glob("cuda/*.cu")])

    def seconds(runner, program):
        command = [*runner, "--device", "h100", program]
        if program.suffix == ".cu":
            subprocess.run([*runner, "--timeout", "0.01", program], capture_output=True)  # Only builds it.
        return best_of(tries, lambda: cost_of(command)).wall

    checked, profiled = (sum(seconds(runner, program) for program in programs) for runner in (CHECK, PROF))
    detail = f"{checked:.0f} against {profiled:.0f} s"
    yield Row(f"check against prof, {len(programs)} programs", checked / profiled, detail, at_most=10)


def twins(tries):
    cost_of([*PROF, C_WORKLOADS, "add", "gpu", "1", str(TINY)])  # Builds it.
    for name, repeats in (("add", 80), ("matmul", 15), ("mandelbrot", 40)):
        python = one_call(tries, repeats, PROF, name, "gpu")
        c = per_repeat(
            tries, repeats, lambda n, name=name: cost_of([*PROF, C_WORKLOADS, name, "gpu", str(n), str(LARGE)])
        )
        if not math.isclose(float(c.printed), float(python.printed), rel_tol=1e-2):
            raise SystemExit(f"{name} gave {c.printed} in C, and {python.printed} in Python")
        detail = f"{c.cpu * 1e3:.0f} ms against {python.cpu * 1e3:.0f} ms of CPU"
        yield Row(f"{name} in C against Python", c.cpu / python.cpu, detail, at_most=1.3)


def builds(tries):
    def build(text):
        start = time.perf_counter()
        toolchain.build(VECTOR_ADD, text, Settings(device=load_device()), print)
        return Cost(time.perf_counter() - start, 0, "")

    text = read_source(str(VECTOR_ADD)).text
    build(text)
    edited = best_of(tries, lambda: build(f"{text}// {os.urandom(8).hex()}\n")).wall
    unchanged = best_of(tries, lambda: build(text)).wall
    detail = f"{unchanged * 1e3:.1f} against {edited * 1e3:.0f} ms"
    yield Row("an unchanged program against a rebuild", unchanged / edited, detail, at_most=0.05)
    if not shutil.which("nvcc"):
        print("a rebuild against nvcc: skipped, since there is no nvcc here")
        return
    with tempfile.TemporaryDirectory() as folder:
        nvcc = best_of(tries, lambda: cost_of(["nvcc", VECTOR_ADD, "-o", Path(folder, "program")])).wall
    yield Row("a rebuild against nvcc", edited / nvcc, f"{edited:.2f} against {nvcc:.2f} s", at_most=1)


def toolkit(tries):
    shell = [sys.executable, "-m", "gputui", "shell"]
    with tempfile.TemporaryDirectory() as folder:
        project = shutil.copytree(RECORDED.with_name("toolkit") / "projects" / "make_mixed", Path(folder, "project"))

        def make(*prefix):
            with (project / "steps.h").open("a") as header:  # Every file includes it.
                header.write(f"// {os.urandom(8).hex()}\n")
            return cost_of([*prefix, "make", "-B", "-C", project])

        if shutil.which("nvcc"):
            real, ours = best_of(tries, make).wall, best_of(tries, lambda: make(*shell)).wall
            yield Row("make against the same with nvcc", ours / real, f"{ours:.2f} against {real:.2f} s", at_most=1)
        cost_of([*shell, "nvcc", VECTOR_ADD, "-o", app := Path(folder, "app")])
        commands = [app], [sys.executable, "-m", "gputui", "run", VECTOR_ADD]
        built, cached = (best_of(3 * tries, partial(cost_of, command)).wall for command in commands)
    yield Row("an executable against a cached run", built / cached, f"{built:.2f} against {cached:.2f} s", at_most=1.05)


def libraries(tries):
    run = [sys.executable, "-m", "gputui", "run"]
    with tempfile.TemporaryDirectory() as folder:
        sort, product = Path(folder, "sort.cu"), Path(folder, "product.cu")

        def rebuilt():
            sort.write_text(f"{THRUST_SORT}// {os.urandom(8).hex()}\n", encoding="utf-8")
            return cost_of([*run, sort])

        rebuilt()
        edited = best_of(tries, rebuilt).wall
        unchanged, plain = (best_of(1 + tries, partial(cost_of, [*run, each])).wall for each in (sort, VECTOR_ADD))
        yield Row(
            "an unchanged sort against a plain program",
            unchanged / plain,
            f"{unchanged:.2f} against {plain:.2f} s",
            at_most=2,
        )
        if shutil.which("nvcc"):
            nvcc = best_of(tries, lambda: cost_of(["nvcc", sort, "-o", Path(folder, "sort")])).wall
            yield Row(
                "an edited Thrust sort against nvcc", edited / nvcc, f"{edited:.2f} against {nvcc:.2f} s", at_most=1
            )
        product.write_text(SGEMM, encoding="utf-8")
        cost_of([*run, product, "0"])
        ours = per_repeat(tries, 2, lambda count: cost_of([*run, product, str(count)])).wall
    numpy = per_repeat(tries, 2, lambda count: cost_of([*PLAIN, "-c", NUMPY_PRODUCT, str(count)])).wall
    yield Row("cublasSgemm at 4096 against NumPy", ours / numpy, f"{ours:.2f} against {numpy:.2f} s", at_most=2)


def notebooks(tries):
    with tempfile.TemporaryDirectory() as folder:
        cell = {"cell_type": "code", "source": Path(FIRST_KERNEL).read_text(encoding="utf-8")}
        (notebook := Path(folder, "first.ipynb")).write_text(json.dumps({"cells": [cell], "nbformat": 4}), "utf-8")
        cells, script = (best_of(tries, partial(cost_of, [*PROF, each])).cpu for each in (notebook, FIRST_KERNEL))
    yield Row("a notebook's extra CPU time, against 1.5 s", (cells - script) / 1.5, f"{cells - script:.2f} s", 1)


def cupy(tries):
    command = [sys.executable, "-m", "gputui", "run", Path(__file__).with_name("array_operations.py"), str(tries)]
    for operation, ratio in json.loads(subprocess.check_output(command)).items():
        yield Row(f"{operation} against NumPy", ratio, "16M elements", 2)


def lesson_rows(tries, chosen):
    """Both sides start a new Python, and build a C file afresh, as after an edit."""

    def seconds(command, solution):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(solution.parent, Path(folder, "lesson"))
            return cost_of([*command, copy / solution.name])

    for lesson in chosen:
        for language in lesson.languages:
            solution = lesson.program("solution", language)
            checked, profiled = (
                best_of(tries, partial(seconds, command, solution)).wall
                for command in ([*PLAIN, "-c", LESSON_CHECK], [*PROF, "--device", lesson.device])
            )
            detail = f"{checked:.2f} against {profiled:.2f} s, {lesson.id}/{solution.name}"
            yield Row("the slowest lesson check against a cold prof", checked / profiled, detail, at_most=4)


def lessons(tries):
    yield max(lesson_rows(tries, load_course().lessons), key=lambda row: row.ratio)


def first_frame(tries):
    def seconds(command):
        with Session(command) as session:
            return session.started

    pairs = [(seconds(WORKBENCH), seconds([*PLAIN, "-c", EMPTY_APP])) for _ in range(2 * tries)]
    ours, empty = map(min, zip(*pairs, strict=True))
    yield Row("first frame against an empty Textual app", ours / empty, f"{ours:.2f} against {empty:.2f} s", at_most=2)


def rerun(tries):
    def seconds():
        with Session([*WORKBENCH, SAMPLE]) as session:
            session.rest(SETTLE_SECONDS)
            return session.time("\x12", "GPU activities")

    warm, cold = min(seconds() for _ in range(tries)), best_of(tries, lambda: cost_of([*PROF, SAMPLE])).wall
    yield Row("F5 to profile against a cold prof", warm / cold, f"{warm:.2f} against {cold:.2f} s", at_most=0.5)


def typing(tries):
    def key_seconds(lines, running=False):
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder, "long.py")
            program.write_text(
                "\n" + "total = sum([1, 2.5, len('text')])  # A line.\n" * lines + "while True: pass\n",
                encoding="utf-8",
            )
            with Session([*WORKBENCH, program]) as session:
                if running:
                    session.time("\x12", "Running")
                session.rest(SETTLE_SECONDS)
                letters = (chr(ord("一") + number) for number in range(20))  # Each is new to the screen.
                return statistics.median(session.time(letter, letter) for letter in letters)

    short = min(key_seconds(50) for _ in range(tries))
    for what, running in (("in 2,000 lines", False), ("in 2,000 lines and a run", True)):
        long = min(key_seconds(2000, running) for _ in range(tries))
        detail = f"{long * 1e3:.0f} against {short * 1e3:.0f} ms"
        yield Row(f"a key {what} against 50", long / short, detail, at_most=2)


def scrolling(tries):
    def pan_seconds(count):
        with Session([*WORKBENCH, WORKLOADS, "--", "add", "gpu", str(count), str(TINY)]) as session:
            session.time("\x12", "Finished")
            for key in ("\x1bl", "+", "+"):  # To the timeline, and far enough in to pan.
                session.time(key)
                session.rest(1)
            session.rest(SETTLE_SECONDS)
            return statistics.median(session.time(key) for key in "da" * 5 * tries)

    few, many = pan_seconds(1000), pan_seconds(100_000)
    detail = f"{many * 1e3:.0f} against {few * 1e3:.0f} ms"
    yield Row("panning 100,000 launches against 1,000", many / few, detail, at_most=3)


BENCHMARKS = {
    each.__name__: each
    for each in (
        *(serial, simulator, cores, startup, launches, memory, check_time, check_memory, twins, builds, lessons),
        *(pocl, cliffs, toolkit, libraries, notebooks, cupy, first_frame, rerun, typing, scrolling),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--tries", type=int, default=3, help="runs of each command, of which the best counts")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark named {', '.join(unknown)}")
    if os.name == "nt":
        parser.error("Windows does not report the CPU time of a process's children; use Linux or macOS")
    compileall.compile_dir(PACKAGE, quiet=1)  # As pip does, and as the libraries on the other side of a ratio have.
    missed = False
    for name in options.names or BENCHMARKS:
        for row in BENCHMARKS[name](options.tries):
            print(row, flush=True)
            missed |= not row.met
    return missed


if __name__ == "__main__":
    sys.exit(main())
