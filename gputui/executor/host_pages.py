"""Which pages of this process its host code has used. Only Linux says."""

import ctypes
import mmap
import os
import sys
import weakref

import numpy as np
from numpy.typing import NDArray

PAGE_MAP = "/proc/self/pagemap"
CAN_TELL = sys.platform == "linux" and os.access(PAGE_MAP, os.R_OK)
MAY_MOVE, DONT_NEED = 1, 4
PRESENT_OR_SWAPPED = 62


def used_pages(address: int, size: int) -> NDArray[np.bool_]:
    first = address // mmap.PAGESIZE
    with open(PAGE_MAP, "rb", buffering=0) as entries:
        entries.seek(8 * first)
        data = entries.read(8 * (-(-(address + size) // mmap.PAGESIZE) - first))
    return (np.frombuffer(data, np.uint64) >> PRESENT_OR_SWAPPED).astype(bool)


def untouched_bytes(address: int, size: int) -> int:
    return int(np.count_nonzero(~used_pages(address, size))) * mmap.PAGESIZE if CAN_TELL else 0


def second_mapping(shared: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The same memory at another address, so that using it there leaves no trace here."""
    libc = ctypes.CDLL(None)
    libc.mremap.restype, size = ctypes.c_ssize_t, ctypes.c_size_t(len(shared))
    if (address := libc.mremap(ctypes.c_void_p(shared.ctypes.data), ctypes.c_size_t(0), size, MAY_MOVE)) == -1:
        raise MemoryError
    mapping = (ctypes.c_uint8 * len(shared)).from_address(address)
    weakref.finalize(mapping, libc.munmap, ctypes.c_void_p(address), size).atexit = False
    return np.frombuffer(memoryview(mapping), np.uint8)


def forget_use(address: int, size: int) -> None:
    """Shared memory keeps its contents."""
    ctypes.CDLL(None).madvise(ctypes.c_void_p(address), ctypes.c_size_t(size), DONT_NEED)
