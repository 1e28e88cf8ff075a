"""`cupy.cuda.Device`, and the part of `cupy.cuda.runtime` that asks about devices."""

from dataclasses import dataclass
from typing import Any, Self

from gputui.languages.cuda_c.host_api.declarations import ENUMS
from gputui.languages.cuda_c.host_api.properties import attribute_of, properties_of
from gputui.languages.python.cupy.calls import api, cupy_call, invalid_call
from gputui.languages.python.host_api.session import session

CUDA_VERSION = 13000


@dataclass(init=False, order=True, unsafe_hash=True)
class Device:
    id: int

    def __init__(self, device: Any = None) -> None:
        self.id = getDevice() if device is None else int(device)
        self._earlier: list[int] = []

    def __int__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        return f"<CUDA Device {self.id}>"

    def __enter__(self) -> Self:
        self._earlier.append(getDevice())
        return self.use()

    def __exit__(self, *exception: object) -> None:
        setDevice(self._earlier.pop())

    def use(self) -> Self:
        setDevice(self.id)
        return self

    def synchronize(self) -> None:
        with self:
            deviceSynchronize()

    @property
    def compute_capability(self) -> str:
        return "{}{}".format(*session.runtime.device.compute_capability)

    @property
    def attributes(self) -> dict[str, int]:
        names, device = sorted(ENUMS["cudaDeviceAttr"].values()), session.runtime.device
        return {name.removeprefix("cudaDevAttr"): attribute_of(device, name) for name in names}

    @property
    def mem_info(self) -> tuple[int, int]:
        with self:
            return memGetInfo()


def getDevice() -> int:
    return session.runtime.host.gpu


def getDeviceCount() -> int:
    return len(session.runtime.gpus)


def setDevice(device: int) -> None:
    session.runtime.host.choose_gpu(_existing(device))


def getDeviceProperties(device: int) -> dict[str, Any]:
    _existing(device)
    return properties_of(session.runtime.device) | dict.fromkeys(("integrated", "pciBusID", "pciDeviceID"), 0)


def runtimeGetVersion() -> int:
    return CUDA_VERSION


def is_available() -> bool:
    return True


@cupy_call
def deviceSynchronize() -> None:
    with api("cudaDeviceSynchronize"):
        session.runtime.synchronize()


@cupy_call
def memGetInfo() -> tuple[int, int]:
    with api("cudaMemGetInfo"):
        return session.runtime.heap.free_bytes, session.runtime.device.memory.size


def _existing(device: int) -> int:
    if int(device) not in range(count := getDeviceCount()):
        message = f"There is no GPU {device}: this computer has {count}, and they count from 0."
        raise invalid_call("cudaErrorInvalidDevice", message, "For more of them, give gputui --gpus N.")
    return int(device)
