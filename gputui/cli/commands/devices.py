"""`gputui devices`."""

from argparse import Namespace
from collections.abc import Sequence

from gputui.cli.parser import Parser
from gputui.cli.streams import print_lines
from gputui.device.catalog import DEFAULT_DEVICE, built_in_devices, load_device
from gputui.device.describe import list_lines, query_lines

EXAMPLES = {
    "gputui devices": "All of them, with peak FLOP/s and bandwidth",
    "gputui devices t4": "One, as deviceQuery would show it",
    "gputui devices lab.toml": "See that a device file is read as you meant",
}
LEGEND = f"""All are modelled. Unchecked times were never compared with hardware.
Choose with --device NAME (default: {DEFAULT_DEVICE}). For more: gputui devices NAME"""


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a device, or the path of a device file")
    return parser.read(words)


def execute(options: Namespace) -> int:
    if options.name is None:
        print_lines([*list_lines(built_in_devices()), LEGEND])
    else:
        print_lines(query_lines(load_device(options.name)))
    return 0
