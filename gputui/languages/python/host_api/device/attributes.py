"""The driver's device attributes, which are those of CUDA C's runtime under other names."""

import re

from gputui.device.spec import Device
from gputui.languages.cuda_c.host_api.declarations import ENUMS
from gputui.languages.cuda_c.host_api.properties import attribute_of

WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[0-9D])(?=[A-Z][a-z])")
RESPELLINGS = {"MultiProcessor": "Multiprocessor", "MaxTexture": "MaximumTexture", "IsMulti": "Multi"}


def _driver_name(runtime_name: str) -> str:
    for runtimes, drivers in RESPELLINGS.items():
        runtime_name = runtime_name.replace(runtimes, drivers)
    return WORD_START.sub("_", runtime_name.removeprefix("cudaDevAttr")).upper()


NUMBERS = {_driver_name(name): number for number, name in ENUMS["cudaDeviceAttr"].items()}
NUMBERS["MAX_THREADS_PER_MULTI_PROCESSOR"] = NUMBERS["MAX_THREADS_PER_MULTIPROCESSOR"]  # Numba's older spelling.


def attribute(device: Device, name: str) -> int | None:
    """`name` is what follows `CU_DEVICE_ATTRIBUTE_`."""
    return attribute_of(device, ENUMS["cudaDeviceAttr"][NUMBERS[name]]) if name in NUMBERS else None
