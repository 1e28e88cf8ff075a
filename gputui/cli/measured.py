"""`prof --gpu --compare`: one program on the real GPU, then on the model."""

from argparse import Namespace
from contextlib import closing

from msgspec.structs import replace

from gputui.cli.outputs import Outputs
from gputui.cli.runs import run_aside
from gputui.cli.settings import job_for
from gputui.reports.audit import audit_lines
from gputui.reports.table import Style


def against_the_model(options: Namespace) -> int:
    job, profiles = job_for(options.file, options), []
    with closing(Outputs(options, {options.file: "the program"})) as outputs:
        for where, on_gpu in (("on the GPU", True), (f"on the model of {job.settings.device.name}", False)):
            outputs.status(f"Profiling {options.file} {where}")
            finished = run_aside(replace(job, on_gpu=on_gpu))
            if finished.status or finished.profile is None:
                outputs.status(f"Error: The run {where} ended with status {finished.status}, so nothing is compared.")
                return finished.status or 1
            profiles.append(finished.profile)
        outputs.status("Profiling result:")
        outputs.say(audit_lines(profiles[1], profiles[0], Style(options.csv, options.unit)))
    return 0
