"""Runs a program under the checker, and gives the verdict."""

from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from gputui.cli.destinations import check_destinations, inputs_of
from gputui.cli.jobs import job_for
from gputui.cli.runs import run_openly
from gputui.cli.terminal import Terminal
from gputui.files.atomic import write_atomically
from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.profile.document import encode_findings
from gputui.reports.units import tally
from gputui.status import FAILED
from gputui.worker.process import Worker


def check_program(worker: Worker, options: Namespace) -> int:
    job = job_for(options.file, options)
    job = replace(job, settings=replace(job.settings, check=True))
    if options.json is not None:
        check_destinations({"--json": Path(options.json)}, inputs_of(options), overwrite=True)

    heard: list[Problem] = []  # Held back, since a finding's count is known only at the end.
    finished = run_openly(worker, job, options.flags, heard)
    findings = finished.profile.findings if finished.profile else heard
    terminal = Terminal()
    for finding in findings:
        if finding.severity != "note" and finding.kind != Kind.EXCEPTION:  # Those two have been shown.
            terminal.show_problem(finding, job.source)
    errors = any(each.severity == "error" for each in findings)
    ending = f" The program ended with status {finished.status}." if finished.status and not errors else ""
    terminal.say(f"gputui check: {tally(findings)}.{ending}")
    if options.json is not None:
        write_atomically(Path(options.json), [encode_findings(job.settings.device.name, findings)])
    return finished.status or (FAILED if errors else 0)
