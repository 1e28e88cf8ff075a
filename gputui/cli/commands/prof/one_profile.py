"""The ways in which `prof` comes by one profile, and what it then does with it."""

from argparse import Namespace
from contextlib import closing

from gputui.cli.commands.prof.outputs import NO_PROCESS, Outputs
from gputui.cli.commands.prof.report import ReportOptions, Status, choice_for, recorded, report
from gputui.cli.destinations import inputs_of
from gputui.cli.jobs import job_for
from gputui.cli.runs import run_openly
from gputui.cli.streams import print_lines
from gputui.profile.profile import Profile
from gputui.profile.saved import read_profile
from gputui.reports.nvprof.counters import query_lines
from gputui.reports.readings import CATALOGS
from gputui.status import BAD_INPUT, FAILED
from gputui.worker.process import Worker

NEVER_STARTED = (FAILED, BAD_INPUT)
"""With no profile, these statuses mean that the GPU or nvcc refused the program, and said why."""


def profile_program(worker: Worker, options: Namespace) -> int:
    job, pid = job_for(options.file, options), worker.process.pid
    choice = choice_for(options, job.source)
    with closing(Outputs(options, inputs_of(options), pid)) as outputs:
        outputs.status(f"NVPROF is profiling process {pid}, command: {' '.join((options.file, *options.arguments))}")
        finished = run_openly(worker, job, options.flags)
        if finished.profile is None:
            if not (job.on_gpu and finished.status in NEVER_STARTED):
                outputs.say([f"{NO_PROCESS}Warning: The program ended too abruptly to leave a profile."])
            return finished.status
        profile = recorded(finished.profile, options)
        failed = any(problem.severity == "error" for problem in profile.findings)
        worth_showing = finished.profile.launches or not failed  # Otherwise tables only push the error out of sight.
        if worth_showing:
            _show(profile, choice, outputs)
        outputs.save(profile)
        if worth_showing and finished.status and not finished.stopped:
            outputs.say([f"{NO_PROCESS}Error: Application returned non-zero code {finished.status}"])
    return finished.status


def show_saved(options: Namespace) -> int:
    choice = choice_for(options, None)
    profile = recorded(read_profile(options.import_profile), options)
    with closing(Outputs(options, {options.import_profile: "the saved profile"})) as outputs:
        _show(profile, choice, outputs)
        outputs.save(profile)
    return 0


def list_counters(what: str) -> int:
    print_lines(query_lines(what, CATALOGS[what].values()))
    return 0


def _show(profile: Profile, choice: ReportOptions, outputs: Outputs) -> None:
    for part in report(profile, choice):
        if isinstance(part, Status):
            outputs.status(part.text)
        else:
            outputs.say(part)
