"""One program run several times for one table: on several devices, or on the real GPU and the model."""

from argparse import Namespace
from contextlib import closing

from msgspec.structs import replace

from gputui.cli.commands.prof.outputs import Outputs
from gputui.cli.destinations import inputs_of
from gputui.cli.jobs import job_for
from gputui.cli.runs import run_aside
from gputui.device.catalog import built_in_devices
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.reports.audit import audit_lines
from gputui.reports.comparison import devices_table
from gputui.reports.table import Style, table_lines
from gputui.status import FAILED


def across_devices(options: Namespace) -> int:
    """A device that cannot run the program is named and left out. The command fails only if all of them are."""
    names = list(built_in_devices()) if options.device.lower() == "all" else options.device.split(",")
    jobs = [job_for(options.file, options, name) for name in dict.fromkeys(filter(None, map(str.strip, names)))]
    if not jobs:
        raise Refusal(Problem(Kind.BAD_OPTION, "--device names no device.", "gputui devices lists them."))
    profiles, status = [], FAILED
    with closing(Outputs(options, inputs_of(options))) as outputs:
        for job in jobs:
            outputs.status(f"Profiling {options.file} for {job.settings.device.name}")
            finished = run_aside(job)
            if finished.stopped == "interrupt":
                return finished.status
            if finished.status or finished.profile is None:
                status = finished.status or FAILED
                outputs.status(f"Warning: {job.settings.device.name} is left out: the run ended with status {status}.")
            else:
                profiles.append(finished.profile)
        if profiles:
            outputs.status("Profiling result:")
            outputs.say(table_lines(devices_table(profiles), Style(options.csv, options.unit)))
    return 0 if profiles else status


def against_the_model(options: Namespace) -> int:
    job, profiles = job_for(options.file, options), []
    with closing(Outputs(options, inputs_of(options))) as outputs:
        for where, on_gpu in (("on the GPU", True), (f"on the model of {job.settings.device.name}", False)):
            outputs.status(f"Profiling {options.file} {where}")
            finished = run_aside(replace(job, on_gpu=on_gpu))
            if finished.status or finished.profile is None:
                outputs.status(f"Error: The run {where} ended with status {finished.status}, so nothing is compared.")
                return finished.status or FAILED
            profiles.append(finished.profile)
        measured, modelled = profiles
        outputs.status("Profiling result:")
        outputs.say(audit_lines(modelled, measured, Style(options.csv, options.unit)))
    return 0
