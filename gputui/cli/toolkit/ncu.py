"""`ncu`: Nsight Compute's command line."""

import difflib
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from gputui.cli.parser import Parser
from gputui.cli.streams import print_lines
from gputui.cli.toolkit.target import Log, banner, command_of, report_path, run_target, tool_parser
from gputui.files.atomic import write_atomically
from gputui.files.text import one_line
from gputui.profile.document import encode_profile
from gputui.profile.profile import Launch, Profile
from gputui.profile.saved import read_profile
from gputui.reports.metrics import NSIGHT
from gputui.reports.nsight.compute import csv_lines, raw_csv_lines, text_lines
from gputui.reports.nsight.sections import SECTIONS, SETS, Section
from gputui.reports.readings import nsight_metrics

IGNORED = """--target-processes --replay-mode --clock-control --import-source --source-folders --devices --print-details
    --section-folder --call-stack-type --print-summary --nvtx-include --pm-sampling-interval --sampling-interval"""
ASKED_FOR = "Command line profiler metrics"


def execute(name: str, words: list[str]) -> int:
    parser = _parser(name)
    options = parser.read(words)
    if options.listing:
        print_lines([f"==PROF== {banner(name)}", *options.listing])
        return 0
    sections, notes = _sections(parser, options)
    if options.saved:
        Log(options.log_file, options.saved).say(
            [
                f"==PROF== {banner(name)}",
                *notes,
                *_report(_chosen(read_profile(options.saved), options), sections, options),
            ]
        )
        return 0
    command = command_of(parser, options)
    log = Log(options.log_file, command[0])
    export = report_path(options.export, ".ncu-rep", command[0], options.force) if options.export else None
    log.say([f"==PROF== {banner(name)}", *notes])
    finished = run_target(
        command,
        flush_caches=options.cache_control == "all",
        profile_from_start=options.from_start in ("on", "yes", "1"),
    )
    if finished.profile:
        profile = _chosen(finished.profile, options)
        log.say([f"==PROF== Disconnected from process {profile.pid}"])
        if export:
            write_atomically(export, encode_profile(profile))
            log.say([f"==PROF== Report: {one_line(str(export.absolute()))}"])
        if not export or options.page:
            log.say(_report(profile, sections, options))
    if finished.status:
        log.say([f"==ERROR== The application returned an error code ({finished.status})."])
    return finished.status


def _parser(name: str) -> Parser:
    parser = tool_parser(name, "Profile each launch.", IGNORED, "--nvtx --verbose --call-stack")
    add = parser.add_argument
    add("--metrics", action="append", default=[], metavar="A,B", help="see --query-metrics")
    add("--set", choices=SETS, help="a group of sections (default: basic)")
    add("--section", action="append", default=[], metavar="NAME", help="see --list-sections")
    add("-k", "--kernel-name", "--kernel-regex", default="", metavar="NAME", help="a kernel's name, or regex:PATTERN")
    add("--kernel-name-base", "--kernel-regex-base", choices=("function", "demangled", "mangled"), default="function")
    add("--kernel-id", default=":::", metavar="::NAME:N", help="a kernel's Nth launch")
    add("-c", "--launch-count", type=int, metavar="N", help="profile only this many launches")
    add("-s", "--launch-skip", type=int, default=0, metavar="N", help="after skipping this many")
    add("--cache-control", choices=("all", "none"), default="all", help="none: do not flush the caches before a launch")
    add("--profile-from-start", dest="from_start", default="on", metavar="on|off")
    add("--csv", action="store_true")
    add("--page", choices=("details", "raw"))
    add("--print-units", choices=("auto", "base"))
    add("--apply-rules", choices=("on", "off", "yes", "no"), default="on", help="off: give no advice")
    add("--log-file", metavar="FILE")
    add("-o", "--export", metavar="FILE", help="save the profile as FILE.ncu-rep, which only gputui reads")
    add("-f", "--force-overwrite", dest="force", action="store_true")
    add("-i", "--import", dest="saved", metavar="FILE", help="print a saved profile")
    for flag, names in (("--query-metrics", NSIGHT), ("--list-sections", SECTIONS), ("--list-sets", SETS)):
        add(flag, dest="listing", action="store_const", const=sorted(names))
    return parser


def _sections(parser: Parser, options: Namespace) -> tuple[list[Section], list[str]]:
    """With a line for each thing that is asked for and not modelled."""
    names = {*SETS[options.set or "basic"]} if options.set or not (options.section or options.metrics) else set()
    lacking = []
    for asked in options.section:
        found = {name for name in SECTIONS if name == asked.partition("_")[0] or asked in ("regex:.*", "all")}
        names |= found
        lacking += [] if found else [(asked, SECTIONS)]
    metrics: set[str] = set()
    for asked in filter(None, (word.strip() for listed in options.metrics for word in listed.split(","))):
        found = {metric.name for metric in nsight_metrics(asked)}
        metrics |= found
        lacking += [] if found else [(asked, NSIGHT)]  # type: ignore[list-item]
    notes = [
        f"gputui does not model {one_line(asked)}. "
        f"The nearest is {difflib.get_close_matches(asked, list(known), 1, 0)[0]}."
        for asked, known in lacking
    ]
    if not (names or metrics):
        parser.error(notes[0] if notes else "--metrics names no metric.")
    sections = [Section(ASKED_FOR, {name: name for name in sorted(metrics)})] if metrics else []
    sections += [section for name, section in SECTIONS.items() if name in names]
    try:
        re.compile(options.kernel_name.removeprefix("regex:"))
    except re.error as error:
        parser.error(f"-k {options.kernel_name} is not a regular expression: {error}.")
    return sections, [f"==WARNING== {note}" for note in notes]


def _chosen(profile: Profile, options: Namespace) -> Profile:
    seen: Counter[str] = Counter()
    wanted_id, _, which = ":".join(options.kernel_id.split(":")[2:]).rpartition(":")

    def is_wanted(launch: Launch) -> bool:
        seen[launch.signature] += 1
        name = launch.kernel if options.kernel_name_base == "function" else launch.signature
        named = all(_matches(pattern, name) for pattern in (options.kernel_name, wanted_id))
        return named and which in ("", str(seen[launch.signature]))

    launches = list(filter(is_wanted, profile.launches))[options.launch_skip :][: options.launch_count]
    return replace(profile, launches=launches)


def _matches(pattern: str, name: str) -> bool:
    return bool(re.search(pattern[6:], name)) if pattern.startswith("regex:") else pattern in ("", name)


def _report(profile: Profile, sections: list[Section], options: Namespace) -> Iterable[str]:
    if not profile.launches:
        return ["==WARNING== No kernels were profiled."]
    base_units = options.print_units == "base" or (options.csv and not options.print_units)
    if options.csv:
        return raw_csv_lines(profile, sections) if options.page == "raw" else csv_lines(profile, sections, base_units)
    if options.page == "raw":
        sections = [
            Section(
                ASKED_FOR, {name: name for name in sorted(name for each in sections for name in each.rows.values())}
            )
        ]
    with_advice = options.apply_rules in ("on", "yes") and sections[-1].title != ASKED_FOR
    return text_lines(profile, sections, base_units, with_advice)
