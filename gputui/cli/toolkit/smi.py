"""`nvidia-smi`. What a model lacks, such as a temperature, is shown as not available."""

import time
import uuid

from gputui.cli.streams import STDERR, print_lines
from gputui.cli.toolkit.target import banner, tool_parser
from gputui.device.catalog import default_device, load_device
from gputui.device.features import dotted
from gputui.device.spec import Device
from gputui.limits import MIB, default_gpus

DRIVER, CUDA = "580.00", "13.0"
ALIASES = {
    "gpu_name": "name",
    "gpu_uuid": "uuid",
    "clocks.max.memory": "clocks.max.mem",
    "clocks.max.graphics": "clocks.max.sm",
}
UNKNOWN = ("temperature", "power", "fan", "pstate", "pci", "pcie", "clocks", "serial", "vbios_version", "compute_mode")
WIDTHS = (41, 24, 22)


def execute(name: str, words: list[str]) -> int:
    parser = tool_parser(name, "Describe the GPU.", "-i --id")
    parser.add_argument("-L", "--list-gpus", action="store_true")
    parser.add_argument("-q", "--query", action="store_true", help="every field")
    parser.add_argument("--query-gpu", metavar="A,B", help="these fields; -q lists them")
    parser.add_argument("--format", default="csv", metavar="csv[,noheader][,nounits]")
    options, device = parser.read(words), load_device(default_device())
    if options.program:
        parser.reject_option(options.program[0])
    gpus = [_fields(device, index) for index in range(default_gpus())]
    STDERR.write(f"{banner(name)}\n")
    if options.list_gpus:
        print_lines(f"GPU {index}: {device.name} (UUID: {each['uuid'][0]})" for index, each in enumerate(gpus))
    elif options.query:
        print_lines(f"{field:<24}: {value} {unit}".rstrip() for each in gpus for field, (value, unit) in each.items())
    elif options.query_gpu:
        asked = [ALIASES.get(word.strip(), word.strip()) for word in options.query_gpu.split(",")]
        for field in asked:
            if field not in gpus[0] and field.partition(".")[0] not in UNKNOWN:
                parser.reject("field", field, list(gpus[0]))
        found = [[each.get(field, ("[N/A]", "")) for field in asked] for each in gpus]
        heading = ", ".join(
            f"{field} [{unit}]" if unit else field for field, (_, unit) in zip(asked, found[0], strict=True)
        )
        has_units = "nounits" not in options.format
        rows = [", ".join(f"{value} {unit * has_units}".rstrip() for value, unit in each) for each in found]
        print_lines(rows if "noheader" in options.format else [heading, *rows])
    else:
        print_lines(_overview(device))
    return 0


def _fields(device: Device, index: int) -> dict[str, tuple[object, str]]:
    size = device.memory.size // MIB
    return {
        "index": (index, ""),
        "count": (default_gpus(), ""),
        "name": (device.name, ""),
        "uuid": (f"GPU-{uuid.uuid5(uuid.NAMESPACE_OID, device.name + ' ' * index)}", ""),
        "driver_version": (DRIVER, ""),
        "compute_cap": (dotted(device.compute_capability), ""),
        "memory.total": (size, "MiB"),
        "memory.free": (size, "MiB"),
        "memory.used": (0, "MiB"),
        "utilization.gpu": (0, "%"),
        "utilization.memory": (0, "%"),
        "clocks.max.sm": (device.mhz, "MHz"),
        "clocks.max.mem": (device.memory.mhz, "MHz"),
    }


def _overview(device: Device) -> list[str]:
    def row(*cells: tuple[str, str]) -> str:
        filled = (
            f" {left}{right:>{width - 2 - len(left)}} " for (left, right), width in zip(cells, WIDTHS, strict=True)
        )
        return f"|{'|'.join(filled)}|"

    def of_gpu(index: int) -> tuple[str, ...]:
        first = row((f"  {index}  {device.name[:34]}", ""), ("modelled", "Off"), ("", ""))
        return first, row(("N/A   N/A    N/A", "N/A /  N/A"), ("", memory), ("     0%", "Default")), rule

    inside, memory = sum(WIDTHS) + 2, f"0MiB / {device.memory.size // MIB:6}MiB"
    rule = f"+{'+'.join('-' * width for width in WIDTHS)}+"
    return [
        time.asctime(),
        f"+{'-' * inside}+",
        f"|{f' NVIDIA-SMI {DRIVER:<22} Driver Version: {DRIVER:<14} CUDA Version: {CUDA}':<{inside}}|",
        rule,
        row(("GPU  Name", ""), ("Bus-Id", "Disp.A"), ("", "")),
        row(("Fan  Temp   Perf", "Pwr:Usage/Cap"), ("", "Memory-Usage"), ("GPU-Util", "Compute M.")),
        f"|{'+'.join('=' * width for width in WIDTHS)}|",
        *(line for index in range(default_gpus()) for line in of_gpu(index)),
    ]
