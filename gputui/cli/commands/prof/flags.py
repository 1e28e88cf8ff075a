"""The flags of `prof`, and which of them do not go together."""

import os
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from typing import Any

from gputui.cli.options import NEED_A_MODEL, add_gpu_option, add_program, add_run_options, refuse_with_gpu, take_program
from gputui.cli.parser import Parser

SECTIONS = {
    "summary": "where the GPU's time went, and the host's",
    "gpu-summary": "the GPU's half of that",
    "api-summary": "the host's half",
    "gpu-trace": "every kernel and copy; with metrics, their values for each launch",
    "api-trace": "every API call",
    "timing": "the same work as each timing method sees it",
    "resources": "each kernel's registers and memory, as ptxas -v shows them",
    "source": "the source, with each line's share of the cost",
    "advice": "all the advice, not only the top three",
}
FOR_A_RUN = NEED_A_MODEL | {
    "gpu": "--gpu",
    "maxrregcount": "--maxrregcount",
    "device_debug": "-G",
    "profile_from_start": "--profile-from-start",
    "timeout": "--timeout",
    "defines": "-D",
    "include_folders": "-I",
    "further_files": "--with",
}
FOR_ONE_PROFILE = {
    "sections": "A print flag",
    "collect": "--metrics or --events",
    "export_profile": "-o",
    "json": "--json",
    "trace_json": "--trace-json",
}


class Collect(Action):
    """Notes which `--kernels` came before this `--metrics` or `--events`."""

    def __call__(self, parser: ArgumentParser, options: Namespace, names: Any, flag: str | None = None) -> None:
        options.collect = [*options.collect, (self.const, "all" if self.nargs == 0 else names, options.kernels)]


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    add_run_options(parser, profiled=True)
    add_gpu_option(parser)
    parser.add_argument("--compare", action="store_true", help="with --gpu: modelled and measured times side by side")
    purpose = "with --gpu: time each launch and copy alone, by every method; none then overlaps another"
    parser.add_argument("--time-alone", action="store_true", help=purpose)
    for add_group in (_add_sections, _add_counters, _add_form, _add_files, add_program):
        add_group(parser)
    options = parser.read(words)
    _refuse_conflicts(parser, options)
    return options if options.query or options.import_profile is not None else take_program(parser, options)


def names_several_devices(options: Namespace) -> bool:
    return options.device.lower() == "all" or ("," in options.device and not os.path.isfile(options.device))


def _refuse_conflicts(parser: Parser, options: Namespace) -> None:
    if options.gpu:
        refuse_with_gpu(parser, _needs_a_model(parser, options))
    elif options.compare:
        parser.error("--compare sets the model beside the real GPU, so it needs --gpu.")
    elif options.time_alone:
        parser.error("--time-alone needs --gpu. A modelled profile shows every method already.")
    if options.kernels and options.kernels not in [kernels for _, _, kernels in options.collect]:
        parser.error("--kernels limits the --metrics and --events that come after it, and none does.")
    if options.import_profile is not None:
        if options.program:
            parser.error("Give a program to run or -i with a saved profile, not both.")
        if flag := parser.changed(options, FOR_A_RUN):
            parser.error(f"{flag} cannot change a saved profile. Run the program again with it.")
    elif flag := parser.changed(options, FOR_ONE_PROFILE):
        if options.compare:
            parser.error(f"{flag} does not go with --compare, which prints one table and saves nothing.")
        if names_several_devices(options):
            parser.error(f"{flag} is for one device at a time. Name one, or leave it out.")


def _needs_a_model(parser: Parser, options: Namespace) -> str | None:
    flags = {name: flag for name, flag in NEED_A_MODEL.items() if not (options.compare and name == "device")}
    counters = [f"--{what}s" for what, _, _ in options.collect]
    lines = ["--print-source"] if "source" in options.sections else []
    return parser.changed(options, flags) or next(iter(counters + lines), None)


def _add_sections(parser: Parser) -> None:
    add = parser.add_argument_group("what to print (default: the summary, the timing methods and advice)").add_argument
    for name, purpose in SECTIONS.items():
        flags = ["-s", "--print-summary"] if name == "summary" else [f"--print-{name}"]
        add(*flags, dest="sections", action="append_const", const=name, default=[], help=purpose)


def _add_counters(parser: Parser) -> None:
    add = parser.add_argument_group("metrics and events").add_argument
    for what in ("metric", "event"):
        flags = f"-{what[0]}", f"--{what}s"
        add(
            *flags, dest="collect", action=Collect, const=what, default=[], metavar="A,B", help=f"these {what}s, or all"
        )
        add(f"--query-{what}s", dest="query", action="store_const", const=what, help=f"list and explain the {what}s")
    add("--analysis-metrics", dest="collect", action=Collect, const="metric", nargs=0, help="the same as --metrics all")
    add("--kernels", default="", metavar="NAME", help="limit the -m and -e that follow to these kernels")


def _add_form(parser: Parser) -> None:
    add = parser.add_argument_group("how to print it").add_argument
    add("--csv", action="store_true", help="print nvprof's tables as CSV")
    units = ("s", "ms", "us", "ns", "col", "auto")
    add("-u", "--normalized-time-unit", dest="unit", choices=units, default="auto", help="col: one for each column")
    apis = ("none", "runtime", "driver", "all")
    add("--profile-api-trace", choices=apis, default="all", help="which API's calls to keep")
    add("--trace", type=_traces, default=("gpu", "api"), metavar="gpu,api", help="keep the GPU's work, calls or both")
    add("--demangling", choices=("on", "off"), default="on", help="off: name kernels without their argument types")
    add("--devices", choices=("0", "all"), default="all", help="which GPUs to profile")
    modes = ("per-process-device", "off")
    add(
        "--unified-memory-profiling", choices=modes, default=modes[0], help="off: leave out the moves of managed memory"
    )
    add("--quiet", action="store_true", help="print no profile")


def _add_files(parser: Parser) -> None:
    add = parser.add_argument_group("files").add_argument
    add("--log-file", default="%2", metavar="FILE", help="print to this file; %%1 is stdout and %%2 stderr")
    add("-o", "--export-profile", metavar="FILE", help="save the profile instead of printing it")
    add("-f", "--force-overwrite", action="store_true", help="let -o replace a file")
    add("-i", "--import-profile", metavar="FILE", help="print a saved profile instead of running a program")
    add("--json", metavar="FILE", help="save the profile as well as printing it")
    add("--trace-json", metavar="FILE", help="save a timeline for Perfetto")


def _traces(word: str) -> list[str]:
    if not set(traces := word.split(",")) <= {"gpu", "api"}:
        raise ArgumentTypeError(f"{word!r} is not gpu, api or gpu,api.")
    return traces
