"""`gputui calibrate`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gputui.cli.parser import Parser

DEFAULT_FILE = "my-gpu.toml"


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.add_argument(
        "-o", "--output", default=DEFAULT_FILE, metavar="FILE", help="the device file to write (default: %(default)s)"
    )
    parser.add_argument("-f", "--force-overwrite", action="store_true", help="replace FILE if it exists")
    return parser.read(words)


def execute(options: Namespace) -> int:
    import shlex

    from gputui.cli.outputs import check_paths
    from gputui.cli.terminal import Terminal, print_lines
    from gputui.files.atomic import write_atomically
    from gputui.hardware.calibration.device_file import calibration_from, device_text
    from gputui.hardware.calibration.probing import run_probes
    from gputui.hardware.calibration.readings import parse_readings

    path = Path(options.output)
    check_paths({"-o": path}, {}, options.force_overwrite)
    calibration = calibration_from(parse_readings(run_probes(Terminal().say)))
    check_paths({"-o": path}, {}, options.force_overwrite)  # It may have appeared while the probes ran.
    write_atomically(path, [device_text(calibration).encode()])
    lines = [
        f"{calibration.name}: {len(calibration.measured)} fields measured, {len(calibration.queried)} queried, "
        f"and the rest taken from {calibration.base_name}."
    ]
    if calibration.missed:
        lines.append(f"These could not be measured here: {', '.join(calibration.missed)}.")
    print_lines([*lines, f"Wrote {path}. Use it with --device {shlex.quote(str(path.absolute()))}"])
    return 0
