"""The sizes and numbers in which every profile is given, whatever the device."""

WARP_SIZE = 32
SECTOR_BYTES = 32
LINE_BYTES = 128
WORD_BYTES = 4
"""What one bank of shared memory serves at a time."""
DEFAULT_STREAM_ID = 7
"""The number that nvprof shows for stream 0."""


def warps_in(threads: int) -> int:
    return -(-threads // WARP_SIZE)
