"""nvprof's metrics and events."""

from collections.abc import Sequence

from gputui.profile.analysis import Bottleneck, Stall
from gputui.profile.constants import SECTOR_BYTES, WARP_SIZE
from gputui.reports.metrics.metric import Measure, Metric, by_name, format_count, format_ratio, over
from gputui.reports.units import format_rate, format_share

Rows = tuple[tuple[str, str, Measure], ...]
TOTALS: Rows = (
    ("gld_transactions", "Global Load Transactions", lambda s: s.counts.global_load_transactions),
    ("gst_transactions", "Global Store Transactions", lambda s: s.counts.global_store_transactions),
    ("shared_load_transactions", "Shared Load Transactions", lambda s: s.counts.shared_load_wavefronts),
    ("shared_store_transactions", "Shared Store Transactions", lambda s: s.counts.shared_store_wavefronts),
    ("local_load_transactions", "Local Load Transactions", lambda s: s.counts.local_load_sectors),
    ("local_store_transactions", "Local Store Transactions", lambda s: s.counts.local_store_sectors),
    ("l2_read_transactions", "L2 Read Transactions", lambda s: s.counts.l2_read_sectors),
    ("l2_write_transactions", "L2 Write Transactions", lambda s: s.counts.l2_write_sectors),
    ("dram_read_transactions", "Device Memory Read Transactions", lambda s: s.counts.dram_read_bytes / SECTOR_BYTES),
    ("dram_write_transactions", "Device Memory Write Transactions", lambda s: s.counts.dram_write_bytes / SECTOR_BYTES),
    ("dram_read_bytes", "Total bytes read from DRAM to L2 cache", lambda s: s.counts.dram_read_bytes),
    ("dram_write_bytes", "Total bytes written from L2 cache to DRAM", lambda s: s.counts.dram_write_bytes),
    ("inst_executed", "Instructions Executed", lambda s: s.counts.warp_instructions),
    ("flop_count_sp_fma", "Floating Point Operations(Single Precision FMA)", lambda s: s.counts.fused_single),
    ("flop_count_dp_fma", "Floating Point Operations(Double Precision FMA)", lambda s: s.counts.fused_double),
)
RATES: Rows = (
    ("gld_requested_throughput", "Requested Global Load Throughput", lambda s: s.counts.global_load_bytes),
    ("gst_requested_throughput", "Requested Global Store Throughput", lambda s: s.counts.global_store_bytes),
    ("l2_read_throughput", "L2 Throughput (Reads)", lambda s: s.counts.l2_read_sectors * SECTOR_BYTES),
    ("l2_write_throughput", "L2 Throughput (Writes)", lambda s: s.counts.l2_write_sectors * SECTOR_BYTES),
    (
        "shared_load_throughput",
        "Shared Memory Load Throughput",
        lambda s: s.counts.shared_load_wavefronts * 4 * WARP_SIZE,
    ),
    (
        "shared_store_throughput",
        "Shared Memory Store Throughput",
        lambda s: s.counts.shared_store_wavefronts * 4 * WARP_SIZE,
    ),
)
HIT_RATES: Rows = (
    ("global_hit_rate", "Global Hit Rate in unified l1/tex", lambda s: s.load_hit_rate),
    ("l1_cache_global_hit_rate", "L1 Global Hit Rate", lambda s: s.load_hit_rate),
    ("l2_tex_hit_rate", "L2 Cache Hit Rate", lambda s: s.l2_hit_rate),
)
UNITS = {
    "dram": ("Device Memory", Bottleneck.DRAM),
    "l2": ("L2 Cache", Bottleneck.L2),
    "ldst_fu": ("Load/Store Function Unit", Bottleneck.LOAD_STORE),
    "single_precision_fu": ("Single-Precision Function Unit", Bottleneck.FP32),
    "double_precision_fu": ("Double-Precision Function Unit", Bottleneck.FP64),
    "special_fu": ("Special Function Unit", Bottleneck.SPECIAL),
}
STALLS: dict[str, tuple[str, *tuple[Stall, ...]]] = {
    "memory_dependency": ("Data Request", Stall.LONG_SCOREBOARD),
    "exec_dependency": ("Execution Dependency", Stall.WAIT, Stall.SHORT_SCOREBOARD),
    "sync": ("Synchronization", Stall.BARRIER),
    "memory_throttle": ("Memory Throttle", Stall.LG_THROTTLE),
    "pipe_busy": ("Pipe Busy", Stall.MATH_PIPE_THROTTLE, Stall.MIO_THROTTLE),
    "not_selected": ("Not Selected", Stall.NOT_SELECTED),
    "inst_fetch": ("Instructions Fetch", Stall.BRANCH_RESOLVING),
}


def _event(name: str, meaning: str, measure: Measure) -> Metric:
    return Metric(name, name, meaning, "", "{:.0f}".format, measure)


def _level(share: float) -> str:
    tenths = max(round(10 * share), share > 0)
    word = "Idle" if not tenths else "Low" if tenths < 4 else "Mid" if tenths < 7 else "High" if tenths < 10 else "Max"
    return f"{word} ({tenths:d})"


def _use_of(part: Bottleneck) -> Measure:
    return lambda s: s.used(part)


def _share_of(reasons: Sequence[Stall]) -> Measure:
    return lambda s: over(s.stalled(*reasons), s.stalled(*Stall))


def _rate_of(measure: Measure) -> Measure:
    return lambda s: s.per_second(measure(s))


METRICS = by_name(
    Metric(
        "achieved_occupancy",
        "Achieved Occupancy",
        "The mean resident warps of a busy SM over the most that it can hold, from 0 to 1.",
        "sm__warps_active.avg.pct_of_peak_sustained_active (as a percentage)",
        format_ratio,
        lambda s: s.analysis.achieved_occupancy,
    ),
    Metric(
        "branch_efficiency",
        "Branch Efficiency",
        "The share of branches at which a warp did not split.",
        "smsp__sass_average_branch_targets_threads_uniform.pct",
        format_share,
        lambda s: over(s.counts.branches - s.counts.divergent_branches, s.counts.branches),
    ),
    Metric(
        "warp_execution_efficiency",
        "Warp Execution Efficiency",
        "The share of a warp's 32 lanes that are active in the average instruction.",
        "smsp__thread_inst_executed_per_inst_executed.ratio (in lanes)",
        format_share,
        lambda s: over(s.counts.thread_instructions, WARP_SIZE * s.counts.warp_instructions),
    ),
    Metric(
        "gld_efficiency",
        "Global Memory Load Efficiency",
        "The bytes that global loads asked for, as a share of the bytes moved. Broadcasts can take it past 100%.",
        "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct",
        format_share,
        lambda s: over(s.counts.global_load_bytes, s.loaded_bytes),
    ),
    Metric(
        "gld_throughput",
        "Global Load Throughput",
        "The bytes moved for global loads in a second, waste and cache hits included.",
        "l1tex__t_bytes_pipe_lsu_mem_global_op_ld.sum.per_second",
        format_rate,
        lambda s: s.per_second(s.loaded_bytes),
    ),
    Metric(
        "gld_transactions_per_request",
        "Global Load Transactions Per Request",
        "Transactions for one warp's global load. Coalesced floats need 4, or 1 on Fermi and Kepler.",
        "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio",
        format_ratio,
        lambda s: over(s.counts.global_load_transactions, s.counts.global_load_requests),
    ),
    Metric(
        "gst_efficiency",
        "Global Memory Store Efficiency",
        "The bytes that global stores asked for, as a share of the bytes moved.",
        "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct",
        format_share,
        lambda s: over(s.counts.global_store_bytes, s.stored_bytes),
    ),
    Metric(
        "gst_throughput",
        "Global Store Throughput",
        "The bytes moved for global stores in a second, waste and cache hits included.",
        "l1tex__t_bytes_pipe_lsu_mem_global_op_st.sum.per_second",
        format_rate,
        lambda s: s.per_second(s.stored_bytes),
    ),
    Metric(
        "gst_transactions_per_request",
        "Global Store Transactions Per Request",
        "Transactions for one warp's global store. Coalesced floats need 4, or 1 on Fermi and Kepler.",
        "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio",
        format_ratio,
        lambda s: over(s.counts.global_store_transactions, s.counts.global_store_requests),
    ),
    Metric(
        "shared_load_transactions_per_request",
        "Shared Memory Load Transactions Per Request",
        "Passes through the banks for one warp's shared load: n for an n-way conflict on 4-byte words.",
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum / smsp__inst_executed_op_shared_ld.sum",
        format_ratio,
        lambda s: over(s.counts.shared_load_wavefronts, s.counts.shared_load_requests),
    ),
    Metric(
        "shared_store_transactions_per_request",
        "Shared Memory Store Transactions Per Request",
        "Passes through the banks for one warp's shared store: n for an n-way conflict on 4-byte words.",
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum / smsp__inst_executed_op_shared_st.sum",
        format_ratio,
        lambda s: over(s.counts.shared_store_wavefronts, s.counts.shared_store_requests),
    ),
    Metric(
        "shared_efficiency",
        "Shared Memory Efficiency",
        "The shared bytes asked for, as a share of what the passes through the banks could have carried.",
        "smsp__sass_average_data_bytes_per_wavefront_mem_shared.pct",
        format_share,
        lambda s: over(s.counts.shared_load_bytes + s.counts.shared_store_bytes, s.shared_capacity),
    ),
    Metric(
        "inst_per_warp",
        "Instructions per warp",
        "The machine instructions that the average warp executes.",
        "smsp__average_inst_executed_per_warp.ratio",
        format_ratio,
        lambda s: over(s.counts.warp_instructions, s.warps),
    ),
    Metric(
        "flop_count_sp",
        "Floating Point Operations(Single Precision)",
        "The float32 additions and multiplications of all active lanes. A multiply-add counts twice.",
        "smsp__sass_thread_inst_executed_op_X_pred_on.sum, added up for X = fadd, fmul and twice ffma",
        format_count,
        lambda s: s.counts.flops_single,
    ),
    Metric(
        "flop_count_dp",
        "Floating Point Operations(Double Precision)",
        "The float64 additions and multiplications of all active lanes. A multiply-add counts twice.",
        "smsp__sass_thread_inst_executed_op_X_pred_on.sum, added up for X = dadd, dmul and twice dfma",
        format_count,
        lambda s: s.counts.flops_double,
    ),
    Metric(
        "dram_read_throughput",
        "Device Memory Read Throughput",
        "The bytes read from DRAM itself in a second. What the caches hold does not count.",
        "dram__bytes_read.sum.per_second",
        format_rate,
        lambda s: s.per_second(s.counts.dram_read_bytes),
    ),
    Metric(
        "dram_write_throughput",
        "Device Memory Write Throughput",
        "The bytes written to DRAM itself in a second.",
        "dram__bytes_write.sum.per_second",
        format_rate,
        lambda s: s.per_second(s.counts.dram_write_bytes),
    ),
    Metric(
        "sm_efficiency",
        "Multiprocessor Activity",
        "The share of the time for which the average SM has a warp.",
        "smsp__cycles_active.avg.pct_of_peak_sustained_elapsed",
        format_share,
        lambda s: s.analysis.busy_sms,
    ),
    Metric(
        "ipc",
        "Executed IPC",
        "The warp instructions that a busy SM executes in a cycle.",
        "smsp__inst_executed.avg.per_cycle_active (for one scheduler, so smaller)",
        format_ratio,
        lambda s: over(s.counts.warp_instructions, s.busy_cycles),
    ),
    *(Metric(name, label, f"{label}, over the launch.", "", format_count, measure) for name, label, measure in TOTALS),
    *(
        Metric(name, label, f"{label}, from a sample of the accesses.", "", format_share, measure)
        for name, label, measure in HIT_RATES
    ),
    *(
        Metric(
            f"{stem}_utilization",
            f"{label} Utilization",
            "The share of its peak, in tenths.",
            "",
            _level,
            _use_of(part),
        )
        for stem, (label, part) in UNITS.items()
    ),
    *(
        Metric(
            f"stall_{stem}",
            f"Issue Stall Reasons ({label})",
            "An estimate of this cause's share of the stalls.",
            "",
            format_share,
            _share_of(reasons),
        )
        for stem, (label, *reasons) in STALLS.items()
    ),
    *(
        Metric(name, label, f"{label}: bytes in a second.", "", format_rate, _rate_of(measure))
        for name, label, measure in RATES
    ),
    Metric(
        "issue_slot_utilization",
        "Issue Slot Utilization",
        "The share of issue slots that are filled.",
        "",
        format_share,
        _use_of(Bottleneck.ISSUE),
    ),
    Metric(
        "flop_sp_efficiency",
        "FLOP Efficiency(Peak Single)",
        "The share of the peak rate of float32 operations.",
        "",
        format_share,
        lambda s: s.per_second(s.counts.flops_single) / 1e9 / s.gpu.gflops_single,
    ),
    Metric(
        "flop_dp_efficiency",
        "FLOP Efficiency(Peak Double)",
        "The share of the peak rate of float64 operations.",
        "",
        format_share,
        lambda s: s.per_second(s.counts.flops_double) / 1e9 / s.gpu.gflops_double,
    ),
)
EVENTS = by_name(
    _event("warps_launched", "Warps in the grid.", lambda s: s.warps),
    _event("threads_launched", "Threads in the grid.", lambda s: s.threads),
    _event("inst_executed", "Instructions, once for each warp.", lambda s: s.counts.warp_instructions),
    _event("thread_inst_executed", "Instructions, once for each active lane.", lambda s: s.counts.thread_instructions),
    _event("branch", "Branches that warps executed.", lambda s: s.counts.branches),
    _event("divergent_branch", "Branches at which a warp split.", lambda s: s.counts.divergent_branches),
    _event("gld_request", "Warps' global loads.", lambda s: s.counts.global_load_requests),
    _event("gst_request", "Warps' global stores.", lambda s: s.counts.global_store_requests),
    _event("shared_load", "Warps' shared loads.", lambda s: s.counts.shared_load_requests),
    _event("shared_store", "Warps' shared stores.", lambda s: s.counts.shared_store_requests),
    _event("shared_ld_transactions", "Passes through the banks for loads.", lambda s: s.counts.shared_load_wavefronts),
    _event(
        "shared_st_transactions", "Passes through the banks for stores.", lambda s: s.counts.shared_store_wavefronts
    ),
    _event("shared_ld_bank_conflict", "Passes that loads took beyond the fewest.", lambda s: s.conflicts("load")),
    _event("shared_st_bank_conflict", "Passes that stores took beyond the fewest.", lambda s: s.conflicts("store")),
    _event("elapsed_cycles_sm", "Cycles, summed over the SMs.", lambda s: s.cycles * s.gpu.sms),
    _event("active_cycles", "Those in which an SM had a warp.", lambda s: s.busy_cycles),
    _event("local_load", "Warps' local loads.", lambda s: s.counts.local_load_requests),
    _event("local_store", "Warps' local stores.", lambda s: s.counts.local_store_requests),
)
