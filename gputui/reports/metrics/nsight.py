"""Nsight Compute's metrics. What the model cannot say is left out."""

from collections.abc import Iterator
from math import prod

from gputui.profile.analysis import Bottleneck, Stall
from gputui.profile.bottlenecks import PIPES
from gputui.profile.constants import SECTOR_BYTES, warps_in
from gputui.reports.metrics.metric import Measure, Metric, Subject, by_name, over
from gputui.reports.metrics.nvprof import METRICS

SCHEDULERS = 4
OF_ELAPSED, OF_ACTIVE = "avg.pct_of_peak_sustained_elapsed", "avg.pct_of_peak_sustained_active"
MEMORY_PARTS = (Bottleneck.L1, Bottleneck.LOAD_STORE, Bottleneck.L2, Bottleneck.DRAM)
SM_PARTS = (*PIPES, Bottleneck.LOAD_STORE, Bottleneck.CONSTANT)


def _additions(flops: int, multiplies: int, fused: int) -> int:
    return flops - multiplies - 2 * fused


PROLOGUE = 2
"""NVIDIA's compiler opens a kernel by loading its stack pointer and a descriptor for memory. No line owns those."""


def _executed(subject: Subject) -> int:
    warps = prod(subject.launch.grid) * warps_in(prod(subject.launch.block))
    return subject.counts.warp_instructions + PROLOGUE * warps


COUNTS: dict[str, tuple[str, Measure]] = {
    "gpu__time_duration": ("ns", lambda s: s.launch.ns),
    "smsp__inst_executed": ("inst", _executed),
    "smsp__thread_inst_executed": (
        "inst",
        lambda s: s.counts.thread_instructions + PROLOGUE * prod((*s.launch.grid, *s.launch.block)),
    ),
    "smsp__warps_launched": ("warp", lambda s: s.warps),
    "smsp__inst_executed_op_branch": ("inst", lambda s: s.counts.branches),
    "smsp__sass_branch_targets": ("branches", lambda s: s.counts.branches),
    "smsp__sass_branch_targets_threads_divergent": ("branches", lambda s: s.counts.divergent_branches),
    "smsp__inst_executed_op_global_ld": ("inst", lambda s: s.counts.global_load_requests),
    "smsp__inst_executed_op_global_st": ("inst", lambda s: s.counts.global_store_requests),
    "smsp__inst_executed_op_shared_ld": ("inst", lambda s: s.counts.shared_load_requests),
    "smsp__inst_executed_op_shared_st": ("inst", lambda s: s.counts.shared_store_requests),
    "smsp__inst_executed_op_shared_atom": ("inst", lambda s: s.counts.shared_atomic_requests),
    "smsp__inst_executed_op_local_ld": ("inst", lambda s: s.counts.local_load_requests),
    "smsp__inst_executed_op_local_st": ("inst", lambda s: s.counts.local_store_requests),
    "smsp__sass_thread_inst_executed_op_ffma_pred_on": ("inst", lambda s: s.counts.fused_single),
    "smsp__sass_thread_inst_executed_op_dfma_pred_on": ("inst", lambda s: s.counts.fused_double),
    "smsp__sass_thread_inst_executed_op_fmul_pred_on": ("inst", lambda s: s.counts.multiplies_single),
    "smsp__sass_thread_inst_executed_op_dmul_pred_on": ("inst", lambda s: s.counts.multiplies_double),
    "smsp__sass_thread_inst_executed_op_fadd_pred_on": (
        "inst",
        lambda s: _additions(s.counts.flops_single, s.counts.multiplies_single, s.counts.fused_single),
    ),
    "smsp__sass_thread_inst_executed_op_dadd_pred_on": (
        "inst",
        lambda s: _additions(s.counts.flops_double, s.counts.multiplies_double, s.counts.fused_double),
    ),
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld": ("", lambda s: s.counts.global_load_requests),
    "l1tex__t_requests_pipe_lsu_mem_global_op_st": ("", lambda s: s.counts.global_store_requests),
    "l1tex__t_requests_pipe_lsu_mem_local_op_ld": ("", lambda s: s.counts.local_load_requests),
    "l1tex__t_requests_pipe_lsu_mem_local_op_st": ("", lambda s: s.counts.local_store_requests),
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld": ("sector", lambda s: s.counts.global_load_sectors),
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st": ("sector", lambda s: s.counts.global_store_sectors),
    "l1tex__t_sectors_pipe_lsu_mem_local_op_ld": ("sector", lambda s: s.counts.local_load_sectors),
    "l1tex__t_sectors_pipe_lsu_mem_local_op_st": ("sector", lambda s: s.counts.local_store_sectors),
    "l1tex__t_sectors": ("sector", lambda s: s.counts.l1_sectors),
    "l1tex__t_bytes": ("byte", lambda s: s.counts.l1_sectors * SECTOR_BYTES),
    "l1tex__t_bytes_pipe_lsu_mem_global_op_ld": ("byte", lambda s: s.loaded_bytes),
    "l1tex__t_bytes_pipe_lsu_mem_global_op_st": ("byte", lambda s: s.stored_bytes),
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld": ("", lambda s: s.counts.shared_load_wavefronts),
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st": ("", lambda s: s.counts.shared_store_wavefronts),
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld": ("", lambda s: s.conflicts("load")),
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st": ("", lambda s: s.conflicts("store")),
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared": ("", lambda s: s.conflicts("load") + s.conflicts("store")),
    "lts__t_sectors_op_read": ("sector", lambda s: s.counts.l2_read_sectors),
    "lts__t_sectors_op_write": ("sector", lambda s: s.counts.l2_write_sectors),
    "lts__t_sectors": ("sector", lambda s: s.counts.l2_read_sectors + s.counts.l2_write_sectors),
    "lts__t_bytes": ("byte", lambda s: (s.counts.l2_read_sectors + s.counts.l2_write_sectors) * SECTOR_BYTES),
    "dram__bytes_read": ("byte", lambda s: s.counts.dram_read_bytes),
    "dram__bytes_write": ("byte", lambda s: s.counts.dram_write_bytes),
    "dram__bytes": ("byte", lambda s: s.dram_bytes),
    "dram__sectors_read": ("sector", lambda s: s.counts.dram_read_bytes // SECTOR_BYTES),
    "dram__sectors_write": ("sector", lambda s: s.counts.dram_write_bytes // SECTOR_BYTES),
}
"""Each has a `.sum` and a `.sum.per_second`. One of `smsp` is also one of `sm`."""
SHARES: dict[str, Measure] = {
    f"sm__warps_active.{OF_ACTIVE}": METRICS["achieved_occupancy"].measure,
    "sm__maximum_warps_per_active_cycle_pct": lambda s: (
        s.analysis.occupancy.warps_per_sm / s.analysis.occupancy.max_warps_per_sm
    ),
    f"sm__throughput.{OF_ELAPSED}": lambda s: s.used(*SM_PARTS),
    f"gpu__compute_memory_throughput.{OF_ELAPSED}": lambda s: s.used(*MEMORY_PARTS),
    f"gpu__dram_throughput.{OF_ELAPSED}": lambda s: s.used(Bottleneck.DRAM),
    f"dram__throughput.{OF_ELAPSED}": lambda s: s.used(Bottleneck.DRAM),
    f"lts__throughput.{OF_ELAPSED}": lambda s: s.used(Bottleneck.L2),
    f"l1tex__throughput.{OF_ELAPSED}": lambda s: s.used(Bottleneck.L1, Bottleneck.LOAD_STORE),
    f"l1tex__throughput.{OF_ACTIVE}": lambda s: _while_active(s, Bottleneck.L1, Bottleneck.LOAD_STORE),
    f"smsp__issue_active.{OF_ACTIVE}": lambda s: _while_active(s, Bottleneck.ISSUE),
    f"sm__pipe_fma_cycles_active.{OF_ACTIVE}": lambda s: _while_active(s, Bottleneck.FP32),
    f"sm__pipe_fp64_cycles_active.{OF_ACTIVE}": lambda s: _while_active(s, Bottleneck.FP64),
    f"sm__pipe_alu_cycles_active.{OF_ACTIVE}": lambda s: _while_active(s, Bottleneck.INTEGER),
    f"sm__inst_executed_pipe_lsu.{OF_ELAPSED}": lambda s: s.used(Bottleneck.LOAD_STORE),
    f"smsp__cycles_active.{OF_ELAPSED}": METRICS["sm_efficiency"].measure,
    "l1tex__t_sector_hit_rate.pct": lambda s: over(s.counts.l1_hit_sectors, s.counts.l1_sectors),
    "l1tex__t_sector_pipe_lsu_mem_global_op_ld_hit_rate.pct": lambda s: s.load_hit_rate,
    "lts__t_sector_hit_rate.pct": lambda s: s.l2_hit_rate,
    "smsp__sass_average_branch_targets_threads_uniform.pct": METRICS["branch_efficiency"].measure,
    "smsp__thread_inst_executed_per_inst_executed.pct": METRICS["warp_execution_efficiency"].measure,
    "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct": lambda s: min(
        1, METRICS["gld_efficiency"].measure(s)
    ),
    "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct": lambda s: min(
        1, METRICS["gst_efficiency"].measure(s)
    ),
    "smsp__sass_average_data_bytes_per_wavefront_mem_shared.pct": METRICS["shared_efficiency"].measure,
}
OTHERS: dict[str, tuple[str, Measure]] = {
    "sm__cycles_elapsed.avg.per_second": ("hz", lambda s: s.gpu.mhz * 1e6),
    "sm__cycles_elapsed.avg": ("cycle", lambda s: s.cycles),
    "sm__cycles_elapsed.max": ("cycle", lambda s: round(s.cycles)),
    "gpc__cycles_elapsed.max": ("cycle", lambda s: round(s.cycles)),
    "sm__cycles_active.avg": ("cycle", lambda s: s.busy_cycles / s.gpu.sms),
    "sm__inst_executed.avg.per_cycle_active": ("inst/cycle", METRICS["ipc"].measure),
    "sm__inst_executed.avg.per_cycle_elapsed": (
        "inst/cycle",
        lambda s: s.counts.warp_instructions / s.cycles / s.gpu.sms,
    ),
    "smsp__inst_executed.avg.per_cycle_active": ("inst/cycle", lambda s: METRICS["ipc"].measure(s) / SCHEDULERS),
    "smsp__inst_executed.avg": ("inst", lambda s: _executed(s) / s.gpu.sms / SCHEDULERS),
    "sm__warps_active.avg.per_cycle_active": ("warp", lambda s: _active_warps(s)),
    "smsp__warps_active.avg.per_cycle_active": ("warp", lambda s: _active_warps(s) / SCHEDULERS),
    "sm__maximum_warps_avg_per_active_cycle": ("warp", lambda s: s.analysis.occupancy.warps_per_sm),
    "smsp__average_warp_latency_per_inst_issued.ratio": ("cycle", lambda s: s.cycles_per_instruction),
    "smsp__average_inst_executed_per_warp.ratio": ("inst/warp", METRICS["inst_per_warp"].measure),
    "smsp__thread_inst_executed_per_inst_executed.ratio": (
        "",
        lambda s: over(s.counts.thread_instructions, s.counts.warp_instructions),
    ),
    "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio": (
        "sector/request",
        METRICS["gld_transactions_per_request"].measure,
    ),
    "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio": (
        "sector/request",
        METRICS["gst_transactions_per_request"].measure,
    ),
    "launch__block_size": ("", lambda s: prod(s.launch.block)),
    "launch__grid_size": ("", lambda s: prod(s.launch.grid)),
    "launch__thread_count": ("thread", lambda s: s.threads),
    "launch__registers_per_thread": ("register/thread", lambda s: s.launch.registers),
    "launch__shared_mem_per_block_static": ("byte/block", lambda s: s.launch.static_shared),
    "launch__shared_mem_per_block_dynamic": ("byte/block", lambda s: s.launch.dynamic_shared),
    "launch__sm_count": ("SM", lambda s: s.gpu.sms),
    "launch__waves_per_multiprocessor": (
        "",
        lambda s: prod(s.launch.grid) / s.gpu.sms / s.analysis.occupancy.blocks_per_sm,
    ),
}
BLOCK_LIMITS = {"blocks": "blocks", "registers": "registers", "shared_mem": "shared memory", "warps": "warps"}


def format_figure(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) else f"{value:,.2f}"


def _active_warps(subject: Subject) -> float:
    return subject.analysis.achieved_occupancy * subject.analysis.occupancy.max_warps_per_sm


def _while_active(subject: Subject, *parts: Bottleneck) -> float:
    return min(1, over(subject.used(*parts), subject.analysis.busy_sms))


def _metric(name: str, unit: str, measure: Measure) -> Metric:
    return Metric(name, unit, "", "", format_figure, measure, unit)


def _sums(name: str, unit: str, measure: Measure) -> Iterator[Metric]:
    for spelling in dict.fromkeys((name, name.replace("smsp__", "sm__"))):
        yield _metric(f"{spelling}.sum", unit, measure)
        yield _metric(f"{spelling}.sum.per_second", f"{unit}/s", lambda s: s.per_second(measure(s)))


def _percentage(name: str, measure: Measure) -> Metric:
    return _metric(name, "%", lambda s: 100 * measure(s))


def _stall(reason: Stall) -> Iterator[Metric]:
    name = f"smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio"
    yield _metric(name, "inst", lambda s: s.analysis.stalls.get(reason, 0))
    yield _percentage(f"smsp__warp_issue_stalled_{reason}_per_warp_active.pct", lambda s: s.stalled(reason))


def _block_limit(name: str, cap: str) -> Metric:
    def measure(subject: Subject) -> float:
        caps = subject.analysis.occupancy.caps
        return caps.get(cap, max(caps.values()))

    return _metric(f"launch__occupancy_limit_{name}", "block", measure)


NSIGHT = by_name(
    *(metric for name, row in COUNTS.items() for metric in _sums(name, *row)),
    *(_percentage(*row) for row in SHARES.items()),
    *(_metric(name, *row) for name, row in OTHERS.items()),
    *(metric for reason in Stall for metric in _stall(reason)),
    *(_block_limit(*row) for row in BLOCK_LIMITS.items()),
    _metric("gpu__time_duration.avg", *COUNTS["gpu__time_duration"]),
)
