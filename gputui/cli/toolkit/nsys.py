"""`nsys profile`, `nsys stats` and `nsys nvprof`."""

import os
from itertools import count

from gputui.cli.streams import print_lines
from gputui.cli.toolkit.target import banner, command_of, report_path, run_target, tool_parser
from gputui.files.atomic import write_atomically
from gputui.files.text import one_line
from gputui.profile.document import encode_profile
from gputui.profile.saved import read_profile
from gputui.reports.nsight.systems import REPORTS, stats_lines
from gputui.reports.nvprof.times import gpu_trace_lines
from gputui.reports.table import Style

IGNORED = """-t --trace -s --sample --cpuctxsw -b --backtrace --cuda-memory-usage --cuda-um-cpu-page-faults -w -x --kill
    --cuda-um-gpu-page-faults --show-output --stop-on-exit --capture-range-end --cudabacktrace --cuda-graph-trace
    --gpu-metrics-device --gpu-metrics-devices --force-export --export"""
SUFFIX = ".nsys-rep"
TRUTHS = ("true", "false")


def execute(name: str, words: list[str]) -> int:
    action, *rest = words or ["--help"]
    parser = tool_parser(f"{name} {action}", "Time a program's calls, kernels and copies.", IGNORED)
    if action not in ("profile", "stats", "nvprof"):
        print_lines([banner(name), "Its commands are profile, stats and nvprof."])
        return 0 if action in ("--help", "-h", "--version", "-v") else 2
    add = parser.add_argument
    if action == "stats":
        add("-r", "--report", action="append", choices=REPORTS)
        add("-f", "--format", choices=("column", "table", "csv"), default="column")
        options = parser.read(rest)
        profile = read_profile(command_of(parser, options)[0])
        print_lines(
            [f"NOTICE: {banner(name)}", *stats_lines(profile, options.report or REPORTS, options.format == "csv")]
        )
        return 0
    add("--stats", choices=TRUTHS, default=TRUTHS[action == "profile"], help="print the summary tables")
    add("--print-gpu-trace", action="store_true", help="print every kernel and copy")
    add("-o", "--output", metavar="FILE", help=f"save the profile as FILE{SUFFIX}, which only gputui reads")
    add("-f", "--force-overwrite", choices=TRUTHS, default="false")
    add("-c", "--capture-range", choices=("none", "cudaProfilerApi"), default="none")
    options = parser.read(rest)
    command = command_of(parser, options)
    stem = (options.output or "").removesuffix(".qdrep") or next(
        f"report{n}" for n in count(1) if not os.path.exists(f"report{n}{SUFFIX}")
    )
    path = report_path(stem, SUFFIX, command[0], options.force_overwrite == "true")
    finished = run_target(command, profile_from_start=options.capture_range == "none")
    if finished.profile:
        write_atomically(path, encode_profile(finished.profile))
        tables = stats_lines(finished.profile, REPORTS if options.stats == "true" else ())
        trace = ["", *gpu_trace_lines(finished.profile, Style())] if options.print_gpu_trace else []
        where = "Generated:", f"    {one_line(str(path.absolute()))}"
        hint = "NOTICE: For its timeline, run: gputui prof -i FILE --trace-json trace.json"
        print_lines([f"NOTICE: {banner(name)}", *tables, *trace, "", hint, *where])
    return finished.status
