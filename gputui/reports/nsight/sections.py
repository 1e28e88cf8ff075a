"""Nsight Compute's sections: each row's label, and the metric behind it."""

from typing import NamedTuple

from gputui.profile.analysis import Stall
from gputui.reports.metrics.nsight import OF_ACTIVE, OF_ELAPSED


class Section(NamedTuple):
    title: str
    rows: dict[str, str]


SECTIONS = {
    "SpeedOfLight": Section(
        "GPU Speed Of Light Throughput",
        {
            "SM Frequency": "sm__cycles_elapsed.avg.per_second",
            "Elapsed Cycles": "gpc__cycles_elapsed.max",
            "Memory Throughput": f"gpu__compute_memory_throughput.{OF_ELAPSED}",
            "DRAM Throughput": f"gpu__dram_throughput.{OF_ELAPSED}",
            "Duration": "gpu__time_duration.sum",
            "L1/TEX Cache Throughput": f"l1tex__throughput.{OF_ACTIVE}",
            "L2 Cache Throughput": f"lts__throughput.{OF_ELAPSED}",
            "SM Active Cycles": "sm__cycles_active.avg",
            "Compute (SM) Throughput": f"sm__throughput.{OF_ELAPSED}",
        },
    ),
    "ComputeWorkloadAnalysis": Section(
        "Compute Workload Analysis",
        {
            "Executed Ipc Active": "sm__inst_executed.avg.per_cycle_active",
            "Executed Ipc Elapsed": "sm__inst_executed.avg.per_cycle_elapsed",
            "Issue Slots Busy": f"smsp__issue_active.{OF_ACTIVE}",
        },
    ),
    "MemoryWorkloadAnalysis": Section(
        "Memory Workload Analysis",
        {
            "Memory Throughput": "dram__bytes.sum.per_second",
            "L1/TEX Hit Rate": "l1tex__t_sector_hit_rate.pct",
            "L2 Hit Rate": "lts__t_sector_hit_rate.pct",
            "Mem Pipes Busy": f"sm__inst_executed_pipe_lsu.{OF_ELAPSED}",
        },
    ),
    "SchedulerStats": Section(
        "Scheduler Statistics",
        {
            "One or More Eligible": f"smsp__issue_active.{OF_ACTIVE}",
            "Issued Warp Per Scheduler": "smsp__inst_executed.avg.per_cycle_active",
            "Active Warps Per Scheduler": "smsp__warps_active.avg.per_cycle_active",
        },
    ),
    "WarpStateStats": Section(
        "Warp State Statistics",
        {
            "Warp Cycles Per Issued Instruction": "smsp__average_warp_latency_per_inst_issued.ratio",
            "Avg. Active Threads Per Warp": "smsp__thread_inst_executed_per_inst_executed.ratio",
            **{
                f"Stall {reason.replace('_', ' ').title()}".replace("Mio", "MIO").replace("Lg", "LG"): (
                    f"smsp__average_warps_issue_stalled_{reason}_per_issue_active.ratio"
                )
                for reason in Stall
            },
        },
    ),
    "InstructionStats": Section(
        "Instruction Statistics",
        {
            "Avg. Executed Instructions Per Scheduler": "smsp__inst_executed.avg",
            "Executed Instructions": "smsp__inst_executed.sum",
        },
    ),
    "LaunchStats": Section(
        "Launch Statistics",
        {
            "Block Size": "launch__block_size",
            "Grid Size": "launch__grid_size",
            "Registers Per Thread": "launch__registers_per_thread",
            "Dynamic Shared Memory Per Block": "launch__shared_mem_per_block_dynamic",
            "Static Shared Memory Per Block": "launch__shared_mem_per_block_static",
            "# SMs": "launch__sm_count",
            "Threads": "launch__thread_count",
            "Waves Per SM": "launch__waves_per_multiprocessor",
        },
    ),
    "Occupancy": Section(
        "Occupancy",
        {
            "Block Limit SM": "launch__occupancy_limit_blocks",
            "Block Limit Registers": "launch__occupancy_limit_registers",
            "Block Limit Shared Mem": "launch__occupancy_limit_shared_mem",
            "Block Limit Warps": "launch__occupancy_limit_warps",
            "Theoretical Active Warps per SM": "sm__maximum_warps_avg_per_active_cycle",
            "Theoretical Occupancy": "sm__maximum_warps_per_active_cycle_pct",
            "Achieved Occupancy": f"sm__warps_active.{OF_ACTIVE}",
            "Achieved Active Warps Per SM": "sm__warps_active.avg.per_cycle_active",
        },
    ),
    "SourceCounters": Section(
        "Source Counters",
        {
            "Branch Instructions": "smsp__inst_executed_op_branch.sum",
            "Branch Efficiency": "smsp__sass_average_branch_targets_threads_uniform.pct",
        },
    ),
}
BASIC = ("SpeedOfLight", "LaunchStats", "Occupancy")
SETS = {
    "basic": BASIC,
    "default": BASIC,
    "detailed": (*BASIC, "ComputeWorkloadAnalysis", "MemoryWorkloadAnalysis", "SourceCounters"),
    "full": tuple(SECTIONS),
    "roofline": ("SpeedOfLight",),
}
