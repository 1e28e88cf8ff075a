"""Each generation's memory rules, against counts worked out from the CUDA programming guide, and what it lacks."""

import numpy as np
import pytest

from gputui.executor.dialect import NUMBA
from gputui.executor.kernel import LaunchConfig
from gputui.languages.python import kernel_api  # noqa: F401  (it teaches the compiler to print)
from gputui.runtime.errors import CudaError
from gputui.runtime.work import Launch

LANES = np.arange(32, dtype=np.int32)


def kernel_of(body, shared_bytes=8192):
    return f"""
target triple = "nvptx64-nvidia-cuda"
@tile = internal addrspace(3) global [{shared_bytes} x i8] undef, align 16
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
define ptx_kernel void @k(ptr %data, ptr %indices) {{
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr %indices, i32 %lane
  %i = load i32, ptr %mine, align 4
  {body}
  ret void
}}"""


def global_access(access, scalar):
    action = f"%v = load volatile {scalar}, ptr %at" if access == "load" else f"store {scalar} 1, ptr %at"
    return kernel_of(f"%at = getelementptr {scalar}, ptr %data, i32 %i\n{action}, align {int(scalar[1:]) // 8}")


def shared_load(scalar, shared_bytes=8192):
    body = f"""%at = getelementptr {scalar}, ptr addrspace(3) @tile, i32 %i
    %v = load volatile {scalar}, ptr addrspace(3) %at, align {int(scalar[1:]) // 8}"""
    return kernel_of(body, shared_bytes)


def run(gpu, kernel, indices=LANES):
    return gpu.run(kernel, 1, 32, np.zeros(4096, np.int64), indices.copy())


GLOBAL_PATTERNS = (LANES, LANES + 1, LANES ^ 1, LANES * 2, LANES * 32, LANES * 0)
"""In order, shifted by one, swapped in pairs, every second, one to a line, and all the same."""
SECTORED = [(4, 4), (5, 5), (4, 4), (8, 8), (32, 32), (1, 1)]
REPLAYED = [(1, 4), (2, 5), (1, 4), (2, 8), (32, 32), (1, 1)]
WHOLE_LINES = [(1, 4), (2, 8), (1, 4), (2, 8), (32, 128), (1, 4)]


@pytest.mark.parametrize(
    ("device", "access", "transactions_and_sectors"),
    [
        ("8800gtx", "load", [(2, 4), *[(32, 32)] * 5]),
        # Shifted: 128 bytes for the first half-warp, then 64 and 32 for the second.
        ("gtx295", "load", [(2, 4), (3, 7), (2, 4), (2, 8), (32, 32), (2, 2)]),
        ("c2050", "load", WHOLE_LINES),
        ("nvs4200m", "load", WHOLE_LINES),
        ("c2050", "store", REPLAYED),
        ("k40", "load", REPLAYED),
        *((name, "load", SECTORED) for name in ("p100", "t4", "a100", "rtx4090", "h100")),
        ("h100", "store", SECTORED),
    ],
)
def test_coalescing_of_words(make_gpu, device, access, transactions_and_sectors):
    gpu, kernel = make_gpu(device), global_access(access, "i32")
    found = [run(gpu, kernel, pattern).analysis.counters for pattern in GLOBAL_PATTERNS]
    if access == "store":
        costs = [(each.global_store_transactions, each.global_store_sectors) for each in found]
    else:  # The load of the indices is in order, so it costs what the first pattern does.
        transactions, sectors = transactions_and_sectors[0]
        costs = [(each.global_load_transactions - transactions, each.global_load_sectors - sectors) for each in found]
    assert costs == transactions_and_sectors


@pytest.mark.parametrize(
    ("device", "chars", "doubles"),
    [("8800gtx", (32, 32), (2, 8)), ("gtx295", (2, 2), (2, 8)), ("k40", (1, 1), (2, 8)), ("t4", (1, 1), (8, 8))],
)
def test_coalescing_of_other_sizes(make_gpu, device, chars, doubles):
    found = [run(make_gpu(device), global_access("store", scalar)).analysis.counters for scalar in ("i8", "i64")]
    assert [(each.global_store_transactions, each.global_store_sectors) for each in found] == [chars, doubles]


SHARED_PATTERNS = (
    *(("i32", LANES * stride) for stride in (1, 2, 16, 32, 33, 0)),
    ("i8", LANES),
    ("i64", LANES),
)


@pytest.mark.parametrize(
    ("device", "passes"),
    [
        # Each half-warp has passes of its own. Four chars share a word, but only one word is broadcast in a pass.
        *((name, [2, 4, 32, 32, 2, 2, 8, 8]) for name in ("8800gtx", "gtx295")),
        # Kepler serves words 32 apart together.
        ("k40", [1, 1, 8, 16, 1, 1, 1, 1]),
        *((name, [1, 2, 16, 32, 1, 1, 1, 2]) for name in ("c2050", "p100", "t4", "a100", "rtx4090", "h100")),
    ],
)
def test_bank_passes(make_gpu, device, passes):
    gpu = make_gpu(device)
    found = [run(gpu, shared_load(scalar), pattern).analysis.counters for scalar, pattern in SHARED_PATTERNS]
    assert [each.shared_load_wavefronts for each in found] == passes


DOUBLING = "%v = load double, ptr %data, align 8\n%w = fmul double %v, 3.0\nstore double %w, ptr %data, align 8"
SHUFFLE = "%v = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %i, i32 1, i32 31)\nstore i32 %v, ptr %mine, align 4"


@pytest.mark.parametrize(
    ("body", "feature", "last_without", "first_with"),
    [
        ("%v = atomicrmw add ptr %data, i32 1 monotonic", "atomics", "8800gtx", "gtx295"),
        (DOUBLING, "float64", "8800gtx", "gtx295"),
        ("%v = atomicrmw fadd ptr %data, float 1.0 monotonic", "atomic addition of float32", "gtx295", "c2050"),
        (SHUFFLE, "warp shuffles", "nvs4200m", "k40"),
        ("%v = atomicrmw fadd ptr %data, double 1.0 monotonic", "atomic addition of float64", "k40", "p100"),
    ],
)
def test_what_a_generation_lacks_is_noted(make_gpu, body, feature, last_without, first_with):
    old, new = make_gpu(last_without), make_gpu(first_with)
    for gpu in (old, new):
        run(gpu, kernel_of(body))
    (note,) = old.runtime.profile(()).findings
    assert f"has no {feature}:" in note.message
    assert not new.runtime.profile(()).findings


@pytest.mark.parametrize(("device", "most"), [("gtx295", 16384), ("h100", 49152)])
def test_static_shared_memory_has_a_limit(make_gpu, device, most):
    assert run(make_gpu(device), shared_load("i32", most)).static_shared == most
    with pytest.raises(CudaError, match=f"the limit is {most}"):
        run(make_gpu(device), shared_load("i32", most + 16))


@pytest.mark.parametrize(
    ("device", "grid", "block", "limit"),
    [("c2050", (65536, 1, 1), 32, 65535), ("gtx295", (1, 1, 2), 32, 1), ("8800gtx", (1, 1, 1), 513, 512)],
)
def test_old_launch_limits(make_gpu, device, grid, block, limit):
    runtime = make_gpu(device).runtime
    kernel = runtime.load(kernel_of(""), NUMBA).kernel("k", "k", "k()")
    with pytest.raises(CudaError, match=rf"the limit is {limit}\."):
        runtime.submit(runtime.default_stream, Launch(kernel, LaunchConfig(grid, (block, 1, 1)), b""))


def test_a_note_names_its_line(make_gpu):
    def speak(data):
        print(data[0])

    gpu = make_gpu("gtx295")
    gpu.run(speak, 1, 1, LANES.copy())
    (note,) = gpu.runtime.profile(()).findings
    assert "has no printf" in note.message
    assert [place.line for place in note.places] == [speak.__code__.co_firstlineno + 1]


@pytest.mark.parametrize(("device", "notes"), [("c2050", 1), ("k40", 0)])
def test_managed_memory_came_with_kepler(make_gpu, device, notes):
    runtime = make_gpu(device).runtime
    runtime.heap.allocate(64, "managed")
    assert len(runtime.profile(()).findings) == notes
