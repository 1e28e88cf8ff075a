"""What a program asks before it starts: which GPUs there are, and what they and the driver can do."""

from collections.abc import Iterator
from typing import Any

from gputui.languages.python.host_api.device.context import Device, current_context, ordinal
from gputui.languages.python.host_api.errors import lacking
from gputui.languages.python.host_api.session import session

CUDA_VERSION = (13, 0)
"""The release that the host costs were measured with."""


class ManagedDevice(Device):
    """An entry of `cuda.gpus`."""

    def __enter__(self) -> None:
        self._before = session.runtime.host.gpu
        current_context(self.id)

    def __exit__(self, *exception: object) -> None:
        session.runtime.host.choose_gpu(self._before)

    def __str__(self) -> str:
        return f"<Managed Device {self.id}>"


class DeviceList:
    @property
    def lst(self) -> list[ManagedDevice]:
        return list(map(ManagedDevice, range(session.runtime.settings.gpus)))

    def __getitem__(self, index: Any) -> Any:
        return self.lst[
            index if isinstance(index, slice) else ordinal(index.id if isinstance(index, Device) else index)
        ]

    def __iter__(self) -> Iterator[ManagedDevice]:
        return iter(self.lst)

    def __len__(self) -> int:
        return len(self.lst)

    def __str__(self) -> str:
        return ", ".join(map(str, self.lst))

    @property
    def current(self) -> ManagedDevice | None:
        return self.lst[session.runtime.host.gpu] if session.runtime.host.has_context else None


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
    print(f"Found {len(gpus)} CUDA devices")
    for device in gpus:
        facts = {
            "Compute Capability": "{}.{}".format(*device.compute_capability),
            "PCI Device ID": device.PCI_DEVICE_ID,
            "PCI Bus ID": device.PCI_BUS_ID,
            "UUID": device.uuid,
            "Watchdog": "Disabled",
            "FP32/FP64 Performance Ratio": device.SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
            "Modelled by": "gputui",
        }
        print(f"id {device.id} {device.name:>20} {'[SUPPORTED]':>40}")
        print(*(f"{name:>40}: {value}" for name, value in facts.items()), sep="\n")
    print(f"Summary:\n\t{len(gpus)}/{len(gpus)} devices are supported")
    return True
