"""`cudaDeviceProp` and the device's attributes, from its file."""

import re
from typing import Any

from gputui.device.spec import Device
from gputui.profile.constants import WARP_SIZE

SINCE = {
    "canMapHostMemory": (1, 1),
    "hostRegisterSupported": (1, 1),
    "concurrentKernels": (2, 0),
    "unifiedAddressing": (2, 0),
    "localL1CacheSupported": (2, 0),
    "managedMemory": (3, 0),
    "streamPrioritiesSupported": (3, 5),
    "globalL1CacheSupported": (5, 2),
    "concurrentManagedAccess": (6, 0),
    "computePreemptionSupported": (6, 0),
    "canUseHostPointerForRegisteredMem": (6, 0),
    "cooperativeLaunch": (6, 0),
    "memoryPoolsSupported": (6, 0),
}
"""The compute capability that brought each feature."""

RENAMED = {
    "MaxBlockDim": "maxThreadsDim",
    "MaxGridDim": "maxGridSize",
    "MaxSharedMemoryPerBlock": "sharedMemPerBlock",
    "MaxSharedMemoryPerBlockOptin": "sharedMemPerBlockOptin",
    "MaxSharedMemoryPerMultiprocessor": "sharedMemPerMultiprocessor",
    "ReservedSharedMemoryPerBlock": "reservedSharedMemPerBlock",
    "TotalConstantMemory": "totalConstMem",
    "MaxPitch": "memPitch",
    "MaxRegistersPerBlock": "regsPerBlock",
    "MaxRegistersPerMultiprocessor": "regsPerMultiprocessor",
    "GpuOverlap": "deviceOverlap",
    "GlobalMemoryBus": "memoryBusWidth",
    "ComputeCapabilityMajor": "major",
    "ComputeCapabilityMinor": "minor",
}
"""Attributes that are not named after their property."""
AXIS = re.compile(r"cudaDevAttr(\w+?)(X|Y|Z|Width|Height|Depth|Layers|(?<=Linear)Pitch)?")
AXES = {"X": 0, "Width": 0, "Y": 1, "Height": 1, "Z": -1, "Depth": -1, "Layers": -1, "Pitch": -1}


def properties_of(device: Device) -> dict[str, Any]:
    """A field that is left out is zero."""
    limits, memory = device.limits, device.memory
    return {name: int(device.compute_capability >= since) for name, since in SINCE.items()} | {
        "name": device.name.encode()[:255],
        "major": device.compute_capability[0],
        "minor": device.compute_capability[1],
        "multiProcessorCount": device.sms,
        "clockRate": device.mhz * 1000,
        "warpSize": WARP_SIZE,
        "maxThreadsPerBlock": limits.threads_per_block,
        "maxThreadsPerMultiProcessor": limits.warps_per_sm * WARP_SIZE,
        "maxBlocksPerMultiProcessor": limits.blocks_per_sm,
        "maxThreadsDim": limits.block,
        "maxGridSize": limits.grid,
        "regsPerBlock": min(limits.registers_per_sm, 65536),
        "regsPerMultiprocessor": limits.registers_per_sm,
        "sharedMemPerBlock": limits.shared_per_block,
        "sharedMemPerBlockOptin": limits.shared_per_block_opt_in,
        "sharedMemPerMultiprocessor": limits.shared_per_sm,
        "reservedSharedMemPerBlock": limits.shared_reserved,
        "totalConstMem": limits.constant,
        "totalGlobalMem": memory.size,
        "memoryBusWidth": memory.bus_bits,
        "memoryClockRate": memory.mhz * 1000,
        "l2CacheSize": memory.l2_size,
        "ECCEnabled": int(memory.ecc),
        "asyncEngineCount": device.copy_engines,
        "deviceOverlap": 1,
        "singleToDoublePrecisionPerfRatio": round(device.pipes.fp32 / device.pipes.fp64),
        "memPitch": 2**31 - 1,
        "textureAlignment": 512,
        "texturePitchAlignment": 32,
        "surfaceAlignment": 512,
        "maxTexture1D": 131072,
        "maxTexture1DLinear": 2**28,
        "maxTexture1DLayered": (32768, 2048),
        "maxTexture2D": (131072, 65536),
        "maxTexture2DLinear": (131072, 65000, 2097120),
        "maxTexture2DLayered": (32768, 32768, 2048),
        "maxTexture3D": (16384, 16384, 16384),
    }


def attribute_of(device: Device, attribute: str) -> int:
    match = AXIS.fullmatch(attribute)
    assert match
    stem, axis = match.groups()
    properties = {name.lower(): value for name, value in properties_of(device).items()}
    value = properties.get(RENAMED.get(stem, stem).lower(), 0)
    return int(value[AXES[axis]] if isinstance(value, tuple) else value)
