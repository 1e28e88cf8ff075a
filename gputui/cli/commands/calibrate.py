"""`gputui calibrate`."""

import shlex
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from gputui.cli.destinations import check_destinations
from gputui.cli.parser import Parser
from gputui.cli.terminal import Terminal, tell
from gputui.files.atomic import write_atomically
from gputui.hardware.calibration import probing
from gputui.hardware.calibration.device_file import calibration_from, device_text
from gputui.hardware.calibration.readings import parse_readings

EXAMPLES = {
    "gputui calibrate -o lab.toml": "Where the GPU is; it needs NVIDIA's driver and nvcc",
    "gputui prof --device lab.toml add.cu": "Then, on any computer",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    purpose = "the device file to write (default: %(default)s)"
    parser.add_argument("-o", "--output", default="my-gpu.toml", metavar="FILE", help=purpose)
    parser.add_argument("-f", "--force-overwrite", action="store_true", help="let -o replace a file")
    return parser.read(words)


def execute(options: Namespace) -> int:
    path = Path(options.output)
    check_destinations({"-o": path}, {}, options.force_overwrite)
    calibration = calibration_from(parse_readings(probing.run_probes(Terminal().say)))
    check_destinations({"-o": path}, {}, options.force_overwrite)  # It may have appeared while the probes ran.
    write_atomically(path, [device_text(calibration).encode()])
    tell(
        f"{calibration.name}: {len(calibration.measured)} fields measured, {len(calibration.queried)} queried, "
        f"and the rest taken from {calibration.base_name}."
    )
    if calibration.missed:
        tell(f"These could not be measured here: {', '.join(calibration.missed)}.")
    tell(f"Wrote {path}. Use it with --device {shlex.quote(str(path.absolute()))}")
    return 0
