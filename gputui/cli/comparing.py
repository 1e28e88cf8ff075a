"""Gathers the profiles for a comparison: `diff`, and `prof` on several devices."""

from argparse import Namespace
from contextlib import closing

from gputui.cli.outputs import Outputs
from gputui.cli.runs import run_aside
from gputui.cli.settings import job_for
from gputui.cli.terminal import Terminal, print_lines
from gputui.device.catalog import built_in_devices
from gputui.problem import Problem, Refusal
from gputui.profile.saved import read_profile
from gputui.profile.value import Profile
from gputui.reports.comparison import devices_table, diff_lines
from gputui.reports.table import Style, table_lines
from gputui.worker.languages import LANGUAGES, OTHER_FILES, suffix_of
from gputui.worker.messages import Job

FOR_ONE_DEVICE = {
    "sections": "A print flag",
    "collect": "--metrics or --events",
    "export_profile": "-o",
    "json": "--json",
    "trace_json": "--trace-json",
}


def diff(options: Namespace) -> int:
    sides = [_open(path, options) for path in options.sides]  # Both are checked before either runs.
    profiles = []
    for side in sides:
        if isinstance(side, Profile):
            profiles.append(side)
            continue
        finished = run_aside(side)
        if finished.status or finished.profile is None:
            message = f"{side.source.path} ended with status {finished.status}, so there is nothing to compare."
            Terminal().show_problem(Problem("failed-run", message, "Make it run with gputui run first."))
            return finished.status or 1
        profiles.append(finished.profile)
    print_lines(diff_lines(profiles[0], profiles[1], Style(options.csv)))
    return 0


def across_devices(options: Namespace) -> int:
    """A device that cannot run the program is named and left out. The command fails only if all of them are."""
    for field, flag in FOR_ONE_DEVICE.items():
        if getattr(options, field):
            raise Refusal(Problem("bad-option", f"{flag} is for one device at a time.", "Name one, or leave it out."))
    names = list(built_in_devices()) if options.device.lower() == "all" else options.device.split(",")
    jobs = [job_for(options.file, options, name) for name in dict.fromkeys(filter(None, map(str.strip, names)))]
    profiles, status = [], 1
    with closing(Outputs(options, {options.file: "the program"})) as outputs:
        for job in jobs:
            outputs.status(f"Profiling {options.file} for {job.settings.device.name}")
            finished = run_aside(job)
            if finished.stopped == "interrupt":
                return finished.status
            if finished.status or finished.profile is None:
                status = finished.status or 1
                outputs.status(f"Warning: {job.settings.device.name} is left out: the run ended with status {status}.")
            else:
                profiles.append(finished.profile)
        if profiles:
            outputs.status("Profiling result:")
            outputs.say(table_lines(devices_table(profiles), Style(options.csv, options.unit)))
    return 0 if profiles else status


def _open(path: str, options: Namespace) -> Job | Profile:
    suffix = suffix_of(path)
    is_program = suffix in LANGUAGES | OTHER_FILES if suffix else not _begins_like_json(path)
    return job_for(path, options) if is_program else read_profile(path)


def _begins_like_json(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(1) == b"{"
    except OSError:
        return False
