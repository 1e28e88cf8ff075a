"""The sizes that a program can change with `cudaDeviceSetLimit`."""

from dataclasses import dataclass


@dataclass
class DeviceLimits:
    """In the order of `cudaLimit`."""

    stack_bytes: int = 1024
    """The size of each thread's stack."""
    printf_bytes: int = 8 << 20
    heap_bytes: int = 8 << 20
    sync_depth: int = 2
    pending_launches: int = 2048
    l2_fetch_bytes: int = 64
    persisting_l2_bytes: int = 0
