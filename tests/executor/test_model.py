"""The parts of the time model that one kernel's counts cannot show: caches, queues, waves and determinism."""

import numpy as np
import pytest
from numba import float32

from gputui.languages.python.kernel_api import NAMES
from gputui.profile.analysis import Bottleneck

grid, atomic = NAMES["grid"], NAMES["atomic"]
MB = 1 << 20


def double(a):
    a[grid(1)] *= float32(2)


def neighbours(a, out):
    i = grid(1)
    out[i] = a[i] + a[i + 1] + a[i + 2]


def count(bins, keys):
    atomic.add(bins, keys[grid(1)], 1)


def uneven(out, lengths):
    i, x = grid(1), float32(1)
    for _ in range(lengths[i]):
        x = x * float32(0.5) + float32(1)
    out[i] = x


def winner(launch):
    return max(launch.analysis.limits, key=launch.analysis.limits.get)


def twice(gpu, floats):
    """Two launches on one array, with no copy between them."""
    first = gpu.run(double, floats // 1024, 1024, np.ones(floats, np.float32))
    return first.analysis.counters, gpu.again().analysis.counters


def test_the_l2_keeps_what_fits_for_the_next_launch(make_gpu):
    first, second = twice(make_gpu(), 4 * MB)
    assert first.dram_read_bytes == pytest.approx(16 * MB, rel=0.05)
    assert second.dram_read_bytes == second.dram_write_bytes == 0


def test_what_does_not_fit_is_read_and_written_again(make_gpu):
    _, second = twice(make_gpu("t4"), 4 * MB)
    assert (second.dram_read_bytes, second.dram_write_bytes) == pytest.approx((16 * MB, 16 * MB), rel=0.05)


def test_the_l1_serves_neighbours(make_gpu):
    counters = make_gpu().run(neighbours, 1024, 256, *np.ones((2, MB // 4 + 32), np.float32)).analysis.counters
    assert counters.global_load_sectors == 8192 * (4 + 5 + 5)
    assert counters.l2_read_sectors == pytest.approx(1024 * 33, rel=0.01)


def test_atomics_queue_only_where_they_meet(make_gpu):
    threads = 1 << 17
    spread, together = (
        make_gpu().run(count, threads // 256, 256, np.zeros(threads, np.int32), keys)
        for keys in (np.arange(threads), np.zeros(threads, np.int64))
    )
    assert together.analysis.limits[Bottleneck.ATOMICS] == pytest.approx(threads * 0.7, rel=0.01)
    assert winner(spread) != Bottleneck.ATOMICS


def test_one_long_block_holds_up_the_launch(make_gpu):
    out, even = np.zeros(132 * 64, np.float32), np.full(132 * 64, 100)
    lopsided = np.where(np.arange(132 * 64) < 64, 13200, 0)
    assert make_gpu().run(uneven, 132, 64, out, lopsided).ns > 20 * make_gpu().run(uneven, 132, 64, out, even).ns


def test_the_cores_that_ran_a_launch_do_not_show_in_it(make_gpu):
    lengths = np.random.default_rng(1).integers(0, 9, 3 * MB)
    one, many = (
        make_gpu("t4", cores=cores).run(uneven, 3 * MB // 256, 256, np.zeros(3 * MB, np.float32), lengths)
        for cores in (1, 5)
    )
    assert (one.ns, one.analysis) == (many.ns, many.analysis)


def every_other(a, out):
    i = grid(1)
    if i % 4 != 3:
        out[i] = a[2 * i]


def test_a_line_keeps_one_warps_requests_and_lanes(make_gpu):
    line = make_gpu().run(every_other, 8, 64, *np.zeros((2, 1024), np.float32)).analysis.lines[-1]
    load, store = line.requests
    assert line.lanes == 0x77777777
    assert (load.access, load.offsets[:5], load.sectors) == ("load", (0, 8, 16, None, 32), 8)
    assert (store.access, store.sectors) == ("store", 4)


def hashing(space, bits):
    """Kernel IR that reads a table at an index of `bits` bits, which takes three instructions to work out."""
    return f"""@table = addrspace({space}) global [64 x i32] undef
    define void @k(ptr %data) {{
      %x = load i{bits}, ptr %data
      %y = add i{bits} %x, 5
      %z = xor i{bits} %y, %x
      %index = sub i{bits} %z, %y
      %at = getelementptr i32, ptr addrspace({space}) @table, i{bits} %index
      %found = load volatile i32, ptr addrspace({space}) %at
      store i32 %found, ptr %data
      ret void
    }}"""


def test_an_index_into_shared_memory_needs_only_32_bits(make_gpu):
    def instructions(space, bits):
        launch = make_gpu().run(hashing(space, bits), 1, 1, np.zeros(1, np.int64))
        return launch.analysis.counters.warp_instructions

    shared, everywhere = 3, 1
    assert instructions(shared, 64) <= instructions(shared, 32)
    assert instructions(everywhere, 64) >= instructions(everywhere, 32) + 3


def summing(turns):
    def kernel(a):
        total = float32(0)
        for k in range(turns):
            total += a[k]
        a[0] = total

    return kernel


def test_a_loop_too_long_to_unroll_keeps_its_tests_for_negative_indices(make_gpu):
    def per_turn(turns):
        launch = make_gpu().run(summing(turns), 1, 1, np.ones(256, np.float32))
        return launch.analysis.counters.warp_instructions / turns

    assert per_turn(64) < 3 < 8 < per_turn(256)


def stream(a, links):
    total = 0
    for k in range(a.size):
        total += links[k * 32]
    a[0] = total


def chase(a, links):
    at = 0
    for _ in range(a.size):
        at = links[at]
    a[0] = at


def test_a_loops_loads_overlap_unless_each_needs_the_last(make_gpu):
    links = np.arange(32, 32 * 1001, dtype=np.int64)
    streamed, chased = (make_gpu().run(each, 1, 1, np.zeros(1000, np.int64), links) for each in (stream, chase))
    assert streamed.ns < 0.8 * chased.ns
