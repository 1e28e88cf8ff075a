"""nvprof's metrics and events. To add one, add a row to `METRICS` or `EVENTS`."""

from collections.abc import Callable
from math import prod

from msgspec import Struct

from gputui.profile.analysis import Analysis, Counters
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES, WARP_SIZE, warps_in
from gputui.profile.profile import Gpu, Launch
from gputui.reports.units import format_rate, format_share

SHARED_PASS_BYTES = {1: 64, 3: 256}
"""The bytes in a pass, by generation: the first has 16 banks; Kepler's are 8 bytes wide. The others carry a line."""


class Subject(Struct, frozen=True):
    """One launch, with all that a metric may read."""

    launch: Launch
    analysis: Analysis
    gpu: Gpu

    @property
    def counts(self) -> Counters:
        return self.analysis.counters

    @property
    def threads(self) -> int:
        return prod(self.launch.grid) * prod(self.launch.block)

    @property
    def warps(self) -> int:
        return prod(self.launch.grid) * warps_in(prod(self.launch.block))

    @property
    def loaded_bytes(self) -> int:
        """Fermi's loads go through an L1 that fetches whole lines."""
        if self.gpu.compute_capability[0] == 2:
            return self.counts.global_load_transactions * LINE_BYTES
        return self.counts.global_load_sectors * SECTOR_BYTES

    @property
    def stored_bytes(self) -> int:
        return self.counts.global_store_sectors * SECTOR_BYTES

    @property
    def shared_capacity(self) -> int:
        passes = self.counts.shared_load_wavefronts + self.counts.shared_store_wavefronts
        return passes * SHARED_PASS_BYTES.get(self.gpu.compute_capability[0], LINE_BYTES)

    @property
    def busy_cycles(self) -> float:
        """Summed over the SMs."""
        return self.launch.ns * self.gpu.mhz / 1000 * self.gpu.sms * self.analysis.busy_sms

    def per_second(self, amount: float) -> float:
        return _over(amount * 1e9, self.launch.ns)


class Metric(Struct, frozen=True):
    name: str
    label: str
    help: str
    nsight: str
    """What Nsight Compute calls it. Events have no such name."""
    write: Callable[[float], str]
    measure: Callable[[Subject], float]


def _over(part: float, whole: float) -> float:
    """With nothing to measure, nvprof prints zero."""
    return part / whole if whole else 0


def _ratio(value: float) -> str:
    return f"{value:.6f}" if value < 1000 else f"{value:.4e}"


def _count(value: float) -> str:
    return f"{value:.0f}" if value < 1e10 else f"{value:.4e}"


def _event(name: str, meaning: str, measure: Callable[[Subject], float]) -> Metric:
    return Metric(name, name, meaning, "", "{:.0f}".format, measure)


def _by_name(*metrics: Metric) -> dict[str, Metric]:
    return {metric.name: metric for metric in metrics}


METRICS = _by_name(
    Metric(
        "achieved_occupancy",
        "Achieved Occupancy",
        "The mean resident warps of a busy SM over the most that it can hold, from 0 to 1.",
        "sm__warps_active.avg.pct_of_peak_sustained_active (as a percentage)",
        _ratio,
        lambda s: s.analysis.achieved_occupancy,
    ),
    Metric(
        "branch_efficiency",
        "Branch Efficiency",
        "The share of branches at which a warp did not split.",
        "smsp__sass_average_branch_targets_threads_uniform.pct",
        format_share,
        lambda s: _over(s.counts.branches - s.counts.divergent_branches, s.counts.branches),
    ),
    Metric(
        "warp_execution_efficiency",
        "Warp Execution Efficiency",
        "The share of a warp's 32 lanes that are active in the average instruction.",
        "smsp__thread_inst_executed_per_inst_executed.ratio (in lanes)",
        format_share,
        lambda s: _over(s.counts.thread_instructions, WARP_SIZE * s.counts.warp_instructions),
    ),
    Metric(
        "gld_efficiency",
        "Global Memory Load Efficiency",
        "The bytes that global loads asked for, as a share of the bytes moved. Broadcasts can take it past 100%.",
        "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct",
        format_share,
        lambda s: _over(s.counts.global_load_bytes, s.loaded_bytes),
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
        _ratio,
        lambda s: _over(s.counts.global_load_transactions, s.counts.global_load_requests),
    ),
    Metric(
        "gst_efficiency",
        "Global Memory Store Efficiency",
        "The bytes that global stores asked for, as a share of the bytes moved.",
        "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct",
        format_share,
        lambda s: _over(s.counts.global_store_bytes, s.stored_bytes),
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
        _ratio,
        lambda s: _over(s.counts.global_store_transactions, s.counts.global_store_requests),
    ),
    Metric(
        "shared_load_transactions_per_request",
        "Shared Memory Load Transactions Per Request",
        "Passes through the banks for one warp's shared load: n for an n-way conflict on 4-byte words.",
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum / smsp__inst_executed_op_shared_ld.sum",
        _ratio,
        lambda s: _over(s.counts.shared_load_wavefronts, s.counts.shared_load_requests),
    ),
    Metric(
        "shared_store_transactions_per_request",
        "Shared Memory Store Transactions Per Request",
        "Passes through the banks for one warp's shared store: n for an n-way conflict on 4-byte words.",
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum / smsp__inst_executed_op_shared_st.sum",
        _ratio,
        lambda s: _over(s.counts.shared_store_wavefronts, s.counts.shared_store_requests),
    ),
    Metric(
        "shared_efficiency",
        "Shared Memory Efficiency",
        "The shared bytes asked for, as a share of what the passes through the banks could have carried.",
        "smsp__sass_average_data_bytes_per_wavefront_mem_shared.pct",
        format_share,
        lambda s: _over(s.counts.shared_load_bytes + s.counts.shared_store_bytes, s.shared_capacity),
    ),
    Metric(
        "inst_per_warp",
        "Instructions per warp",
        "The machine instructions that the average warp executes.",
        "smsp__average_inst_executed_per_warp.ratio",
        _ratio,
        lambda s: _over(s.counts.warp_instructions, s.warps),
    ),
    Metric(
        "flop_count_sp",
        "Floating Point Operations(Single Precision)",
        "The float32 additions and multiplications of all active lanes. A multiply-add counts twice.",
        "smsp__sass_thread_inst_executed_op_X_pred_on.sum, added up for X = fadd, fmul and twice ffma",
        _count,
        lambda s: s.counts.flops_single,
    ),
    Metric(
        "flop_count_dp",
        "Floating Point Operations(Double Precision)",
        "The float64 additions and multiplications of all active lanes. A multiply-add counts twice.",
        "smsp__sass_thread_inst_executed_op_X_pred_on.sum, added up for X = dadd, dmul and twice dfma",
        _count,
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
        _ratio,
        lambda s: _over(s.counts.warp_instructions, s.busy_cycles),
    ),
)
EVENTS = _by_name(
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
    _event("local_load", "Warps' local loads.", lambda s: s.counts.local_load_requests),
    _event("local_store", "Warps' local stores.", lambda s: s.counts.local_store_requests),
)
