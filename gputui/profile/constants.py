"""The sizes in which every count is given, whatever the device."""

WARP_SIZE = 32
SECTOR_BYTES = 32
LINE_BYTES = 128
WORD_BYTES = 4
"""What one bank of shared memory serves at a time."""


def warps_in(threads: int) -> int:
    return -(-threads // WARP_SIZE)
