"""How texels lie in memory: slice after slice, and row after row."""

from ctypes import c_int
from typing import NamedTuple

from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.errors import failure
from gputui.languages.cuda_c.host_api.session import BAD_HANDLE, Session

SIGNED, UNSIGNED, FLOAT = range(3)
CHANNEL_BITS = {SIGNED: (8, 16, 32), UNSIGNED: (8, 16, 32), FLOAT: (32,)}
ChannelDescription = c_int * 5


class Format(NamedTuple):
    channels: int
    channel_bytes: int
    kind: int

    @property
    def texel_bytes(self) -> int:
        return self.channels * self.channel_bytes


class Image(NamedTuple):
    address: int
    format: Format
    width: int
    height: int
    pitch: int
    depth: int = 1
    """Its slices, or its layers."""
    flags: int = 0


def read_format(description: list[int]) -> Format:
    *bits, kind = description
    channels = bits.count(bits[0])
    if bits[0] not in CHANNEL_BITS.get(kind, ()) or channels == 3 or any(bits[channels:]):
        cause = "a texel has 1, 2 or 4 equal channels, each a float or an integer of 8, 16 or 32 bits"
        raise failure("cudaErrorInvalidChannelDescriptor", cause, "Use cudaCreateChannelDesc<T>().", Kind.BAD_TEXTURE)
    return Format(channels, bits[0] // 8, kind)


def image_of(session: Session, array: int) -> Image:
    if array not in session.context.arrays:
        raise failure(
            BAD_HANDLE, "the array was never allocated, or was freed", "Use cudaMallocArray.", Kind.BAD_HANDLE
        )
    image: Image = session.context.arrays[array]
    return image
