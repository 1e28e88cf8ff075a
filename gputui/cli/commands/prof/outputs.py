"""Where a profile goes: the log, and the files that were asked for."""

import os
import platform
import re
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from gputui.cli.destinations import check_destinations
from gputui.cli.streams import print_lines
from gputui.cli.terminal import Terminal
from gputui.files.atomic import write_atomically
from gputui.files.text import one_line
from gputui.profile.document import encode_profile
from gputui.profile.profile import Profile
from gputui.reports.perfetto import encode_trace

STDOUT, STDERR = "%1", "%2"
NO_PROCESS = "======== "
PLACEHOLDER = re.compile(r"%([ph%])|%q\{(\w+)\}")
ENCODERS = {"--json": encode_profile, "-o": encode_profile, "--trace-json": encode_trace}


class Outputs:
    def __init__(self, options: Namespace, inputs: dict[str, str], pid: int | None = None) -> None:
        self._prefix = NO_PROCESS if pid is None else f"=={pid}== "
        self._log, self._quiet = options.log_file, options.quiet
        self._logged: list[str] = []
        names = {
            "--log-file": None if self._log in (STDOUT, STDERR) else self._log,
            "-o": options.export_profile,
            "--trace-json": options.trace_json,
        }
        self._paths = {flag: _expand(name, pid or os.getpid()) for flag, name in names.items() if name is not None}
        if options.json is not None:
            self._paths["--json"] = Path(options.json)
        check_destinations(self._paths, inputs, options.force_overwrite)

    def status(self, *statuses: str) -> None:
        self.say(self._prefix + one_line(status) for status in statuses)

    def say(self, lines: Iterable[str]) -> None:
        if self._quiet:
            return
        if self._log == STDERR:
            Terminal().say(*lines)
        elif self._log == STDOUT:
            print_lines(lines)
        else:
            self._logged += lines

    def save(self, profile: Profile) -> None:
        for flag, path in self._paths.items():
            if flag in ENCODERS:
                write_atomically(path, ENCODERS[flag](profile))
        if path_saved := self._paths.get("-o"):
            self.status(f"Generated result file: {path_saved.absolute()}")

    def close(self) -> None:
        if path := self._paths.get("--log-file"):
            write_atomically(path, (f"{line}\n".encode() for line in self._logged))


def _expand(name: str, pid: int) -> Path:
    values = {"p": str(pid), "h": platform.node(), "%": "%"}
    return Path(PLACEHOLDER.sub(lambda found: values[found[1]] if found[1] else os.environ.get(found[2], ""), name))
