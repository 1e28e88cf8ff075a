"""What a program asks before it starts: which GPUs there are, and what they and the driver can do."""

from collections.abc import Iterator
from typing import Any

from gputui.languages.python.host_api.device.context import Device, check_ordinal, current_context
from gputui.languages.python.host_api.errors import lacking
from gputui.languages.python.host_api.session import session

CUDA_VERSION = (13, 0)
"""The release that the host costs were measured with."""


class ManagedDevice(Device):
    """An entry of `cuda.gpus`."""

    def __enter__(self) -> None:
        current_context()

    def __exit__(self, *exception: object) -> None:
        pass

    def __str__(self) -> str:
        return f"<Managed Device {self.id}>"


class DeviceList:
    def __init__(self) -> None:
        self.lst = [ManagedDevice()]

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            check_ordinal(index)
        return self.lst[index if isinstance(index, slice) else 0]

    def __iter__(self) -> Iterator[ManagedDevice]:
        return iter(self.lst)

    def __len__(self) -> int:
        return len(self.lst)

    def __str__(self) -> str:
        return ", ".join(map(str, self.lst))

    @property
    def current(self) -> ManagedDevice | None:
        return self.lst[0] if session.runtime.host.has_context else None


def get_version() -> tuple[int, int]:
    return CUDA_VERSION


class Driver:
    """`cuda.cudadrv.driver.driver` and `cuda.runtime`, without the raw `cu` calls."""

    is_available = True
    get_version = staticmethod(get_version)

    def get_device_count(self) -> int:
        return len(gpus)

    def get_device(self, devnum: int = 0) -> Any:
        return gpus[devnum]

    def __getattr__(self, name: str) -> Any:
        raise lacking(f"the driver call {name}", AttributeError)


gpus = DeviceList()
driver = runtime = Driver()


def list_devices() -> DeviceList:
    return gpus


def is_available() -> bool:
    return True


def is_float16_supported() -> bool:
    return True


def is_bfloat16_supported() -> bool:
    return False


def is_fp8_supported() -> bool:
    return False


def cuda_error() -> None:
    """The error from starting the driver, which never fails here."""


def detect() -> bool:
    device = gpus[0]
    facts = {
        "Compute Capability": "{}.{}".format(*device.compute_capability),
        "PCI Device ID": device.PCI_DEVICE_ID,
        "PCI Bus ID": device.PCI_BUS_ID,
        "UUID": device.uuid,
        "Watchdog": "Disabled",
        "FP32/FP64 Performance Ratio": device.SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
        "Modelled by": "gputui",
    }
    print(f"Found 1 CUDA devices\nid 0 {device.name:>20} {'[SUPPORTED]':>40}")
    print(*(f"{name:>40}: {value}" for name, value in facts.items()), sep="\n")
    print("Summary:\n\t1/1 devices are supported")
    return True
