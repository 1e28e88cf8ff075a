"""Devices in words: a list in the manner of nvidia-smi, and one device in the manner of deviceQuery."""

from collections.abc import Mapping, Sequence

from gputui.device.features import FEATURES, FLOAT64, dotted, generation_of
from gputui.device.spec import Device
from gputui.profile.constants import WARP_SIZE

HEADINGS = (
    ("--device", "Name"),
    ("Generation", "Times"),
    ("SMs", "Clock"),
    ("Memory", "Bandwidth"),
    ("FP32 GFLOP/s", "FP64 GFLOP/s"),
)
LABEL_WIDTH = 47
Cells = Sequence[tuple[str, str]]
"""A row of the list. Each cell has two lines."""


def list_lines(devices: Mapping[str, Device]) -> list[str]:
    rows: list[Cells] = [HEADINGS, *(_cells(name, device) for name, device in devices.items())]
    widths = [max(len(text) for cell in column for text in cell) for column in zip(*rows, strict=True)]
    rule = "+" + "+".join("-" * (width + 2) for width in widths) + "+"
    lines = [rule]
    for row in rows:
        for texts in zip(*row, strict=True):
            figures = (text.rjust(width) for text, width in zip(texts[1:], widths[1:], strict=True))
            lines.append(f"| {texts[0]:{widths[0]}} | {' | '.join(figures)} |")
        lines.append(rule.replace("-", "=") if row is rows[0] else rule)
    return lines


def _cells(name: str, device: Device) -> Cells:
    peaks, capability = device.summary(), device.compute_capability
    return (
        (name, device.name),
        (f"{generation_of(capability)} {dotted(capability)}", "checked" if device.checked else "unchecked"),
        (str(device.sms), f"{device.mhz}MHz"),
        (f"{device.memory.size >> 20}MiB", f"{peaks.dram_rate:.1f}GB/s"),
        (f"{peaks.gflops_single:,.0f}", f"{peaks.gflops_double:,.0f}" if device.has(FLOAT64) else "none"),
    )


def query_lines(device: Device) -> list[str]:
    rows = (f"  {label + ':':{LABEL_WIDTH}}{value}" for label, value in (properties(device) | peaks(device)).items())
    lacks = [f"    {each.name} (from {dotted(each.since)})" for each in FEATURES if not device.has(each)]
    trust = "checked against" if device.checked else "not checked against"
    return [
        f'Device 0: "{device.name}"',
        *rows,
        *(["  Lacks:", *lacks] if lacks else []),
        "",
        f"This device is modelled, and its times are {trust} hardware.",
    ]


def properties(device: Device) -> dict[str, str]:
    """Under deviceQuery's labels, where it has one."""
    limits, memory, cores = device.limits, device.memory, round(device.pipes.fp32)
    capability = device.compute_capability
    return {
        "CUDA Capability Major/Minor version number": f"{dotted(capability)} ({generation_of(capability)})",
        "Total amount of global memory": f"{memory.size >> 20} MBytes ({memory.size} bytes)",
        f"({device.sms:03}) Multiprocessors, ({cores:03}) CUDA Cores/MP": f"{device.sms * cores} CUDA Cores",
        "GPU Max Clock rate": f"{device.mhz} MHz ({device.mhz / 1000:.2f} GHz)",
        "Memory Clock rate": f"{memory.mhz} MHz",
        "Memory Bus Width": f"{memory.bus_bits}-bit",
        "L2 Cache Size": f"{memory.l2_size} bytes" if memory.l2_size else "none",
        "Total amount of constant memory": f"{limits.constant} bytes",
        "Total amount of shared memory per block": f"{limits.shared_per_block} bytes",
        "Shared memory per block with opt-in": f"{limits.shared_per_block_opt_in} bytes",
        "Total shared memory per multiprocessor": f"{limits.shared_per_sm} bytes",
        "Total number of registers per multiprocessor": str(limits.registers_per_sm),
        "Maximum number of registers per thread": str(limits.registers_per_thread),
        "Warp size": str(WARP_SIZE),
        "Maximum number of threads per multiprocessor": str(limits.warps_per_sm * WARP_SIZE),
        "Maximum number of blocks per multiprocessor": str(limits.blocks_per_sm),
        "Maximum number of threads per block": str(limits.threads_per_block),
        "Max dimension size of a thread block (x,y,z)": str(limits.block),
        "Max dimension size of a grid size    (x,y,z)": str(limits.grid),
        "Copy engines": str(device.copy_engines),
        "Device has ECC support": "Enabled" if memory.ecc else "Disabled",
    }


def peaks(device: Device) -> dict[str, str]:
    gpu = device.summary()
    return {
        "Peak float32": f"{gpu.gflops_single:,.1f} GFLOP/s",
        "Peak float64": f"{gpu.gflops_double:,.1f} GFLOP/s" if device.has(FLOAT64) else "none",
        "Peak memory bandwidth": f"{gpu.dram_rate:,.1f} GB/s",
        "float32 operations per byte at both peaks": f"{gpu.gflops_single / gpu.dram_rate:.1f}",
        "Pinned copies to and from the device": f"{device.to_device.rate:g} and {device.to_host.rate:g} GB/s",
    }
