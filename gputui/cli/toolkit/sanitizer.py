"""`compute-sanitizer` and `cuda-memcheck`, over gputui's checker."""

from collections import Counter

from gputui.cli.toolkit.target import Log, banner, command_of, run_target, tool_parser
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.reports.diagnostic import diagnostic
from gputui.reports.units import counted

MARGIN = "========="
TOOL_FOR = {
    **dict.fromkeys((Kind.RACE_SHARED, Kind.RACE_GLOBAL), "racecheck"),
    **dict.fromkeys((Kind.UNINITIALIZED_SHARED, Kind.UNINITIALIZED_GLOBAL), "initcheck"),
    **dict.fromkeys((Kind.BARRIER_DIVERGENCE, Kind.WARP_MASK), "synccheck"),
}
"""The rest are memcheck's."""
IGNORED = """--show-backtrace --racecheck-report --target-processes --report-api-errors --launch-timeout --padding
    --print-level --destroy-on-device-error --check-api-memory-access --check-device-heap --demangle"""


def execute(name: str, words: list[str]) -> int:
    parser = tool_parser(name, "Find memory errors and races.", IGNORED)
    add = parser.add_argument
    add("--tool", choices=("memcheck", *dict.fromkeys(TOOL_FOR.values())), default="memcheck")
    add("--leak-check", choices=("full", "no"), default="no")
    add("--error-exitcode", type=int, default=0, metavar="N", help="the status if an error is found")
    add("--print-limit", type=int, default=100, metavar="N", help="show at most this many; 0 shows all")
    add("--log-file", metavar="FILE")
    options = parser.read(words)
    command = command_of(parser, options)
    log, heard = Log(options.log_file, command[0]), list[Problem]()
    log.say([f"{MARGIN} {name.upper()}", f"{MARGIN} {banner(name)}"])
    finished = run_target(command, heard, check=True, record=False)

    findings = [each for each in (finished.profile.findings if finished.profile else heard) if each.severity != "note"]
    findings = [each for each in findings if each.kind != Kind.LEAK or options.leak_check == "full"]
    shown = [each for each in findings if TOOL_FOR.get(each.kind, "memcheck") == options.tool]
    errors = sum(each.severity == "error" or each.kind == Kind.LEAK for each in shown)
    lines = [
        line for each in shown[: options.print_limit or None] for line in (*diagnostic(each).plain.split("\n"), "")
    ]
    others = Counter(TOOL_FOR.get(each.kind, "memcheck") for each in findings if each not in shown)
    lines += [f"Note: --tool {tool} would report {counted(number, 'more finding')}." for tool, number in others.items()]
    summary = f"ERROR SUMMARY: {counted(errors, 'error')}"
    if options.tool == "racecheck":
        tally = f"{counted(errors, 'error')}, {counted(len(shown) - errors, 'warning')}"
        summary = f"RACECHECK SUMMARY: {counted(len(shown), 'hazard')} displayed ({tally})"
    log.say(f"{MARGIN} {line}".rstrip() for line in (*lines, summary))
    return finished.status or int(options.error_exitcode if errors else 0)
