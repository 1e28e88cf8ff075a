"""Textures and surfaces. An object's handle is the address of its sampler, which kernels read."""

import struct
from ctypes import c_uint64
from typing import NamedTuple

from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.images import FLOAT, SIGNED, ChannelDescription, Image, image_of, read_format
from gputui.languages.cuda_c.host_api.session import Session

WRAP, CLAMP, MIRROR, BORDER = range(4)
ARRAY, LINEAR, PITCHED = 0, 2, 3
PITCH_ALIGNMENT = 32
SAMPLER_NAME = "texture object"

# The structs of include/gputui/device/texture_api.h and textures.h, as far as they are read.
RESOURCE = struct.Struct("i4xQ5i4x3Q")
SETTINGS = struct.Struct("5i4x4fi")
REFERENCE = struct.Struct("5i")
SAMPLER = struct.Struct("Q2I3i3f7B5f12x")


class SamplerSettings(NamedTuple):
    address_modes: tuple[int, ...]
    filtered: int
    reads_fractions: int
    normalised: int
    border: tuple[float, ...] = (0, 0, 0, 0)


@api
def cudaCreateTextureObject(session: Session, made: Out[c_uint64], resource: Address, how: Address) -> None:
    kind, address, *description, width, height, pitch = RESOURCE.unpack(session.read(resource, RESOURCE.size))
    across, down, deep, filtered, fractions, *border, normalised = SETTINGS.unpack(session.read(how, SETTINGS.size))
    if kind == ARRAY:
        image = image_of(session, address)
    elif kind == LINEAR:
        image, filtered = _linear(session, address, description, size=width), False
    elif kind == PITCHED:
        image = _pitched(session, address, description, width, height, pitch)
    else:
        raise failure(INVALID_VALUE, "resType names no array, linear or pitched memory", kind=Kind.BAD_TEXTURE)
    made.set(
        _create(session, image, SamplerSettings((across, down, deep), filtered, fractions, normalised, tuple(border)))
    )


@api
def cudaDestroyTextureObject(session: Session, handle: Address) -> None:
    sampler = session.runtime.memory.find(handle)
    if sampler and sampler.name == SAMPLER_NAME:
        session.runtime.memory.free(sampler)


@api
def cudaCreateSurfaceObject(session: Session, made: Out[c_uint64], resource: Address) -> None:
    kind, address, *_ = RESOURCE.unpack(session.read(resource, RESOURCE.size))
    if kind != ARRAY:
        raise failure(INVALID_VALUE, "a surface needs a CUDA array", "Use cudaMallocArray.", Kind.BAD_TEXTURE)
    made.set(_create(session, image_of(session, address), SamplerSettings((CLAMP,) * 3, False, False, False)))


@api
def cudaDestroySurfaceObject(session: Session, handle: Address) -> None:
    cudaDestroyTextureObject(session, handle)


@api
def cudaBindTexture(
    session: Session, offset: Address, reference: Address, mode: int, memory: Address, description: Address, size: Size
) -> None:
    _bind(
        session, reference, mode, _linear(session, memory, session.load(description, ChannelDescription), size), offset
    )


@api
def cudaBindTexture2D(
    session: Session,
    offset: Address,
    reference: Address,
    mode: int,
    memory: Address,
    description: Address,
    width: Size,
    height: Size,
    pitch: Size,
) -> None:
    image = _pitched(session, memory, session.load(description, ChannelDescription), width, height, pitch)
    _bind(session, reference, mode, image, offset)


@api
def cudaBindTextureToArray(session: Session, reference: Address, mode: int, array: Address) -> None:
    _bind(session, reference, mode, image_of(session, array))


@api
def cudaUnbindTexture(session: Session, reference: Address) -> None:
    _point(session, reference, 0)


def _bind(session: Session, reference: int, read_mode: int, image: Image, offset: int = 0) -> None:
    normalised, filtered, *modes = REFERENCE.unpack(session.read(reference, REFERENCE.size))
    _point(session, reference, _create(session, image, SamplerSettings(tuple(modes), filtered, read_mode, normalised)))
    if offset:
        session.store(offset, c_uint64(0))


def _point(session: Session, reference: int, handle: int) -> None:
    variable = session.symbols.variable(reference)
    held, variable.writes = variable.data.view("u8"), variable.writes + 1
    cudaDestroyTextureObject(session, int(held[0]))
    held[0] = handle


def _linear(session: Session, address: int, description: list[int], size: int) -> Image:
    texel, size = read_format(description), min(size, _room(session, address))
    return Image(address, texel, size // texel.texel_bytes, 1, 0)


def _pitched(session: Session, address: int, description: list[int], width: int, height: int, pitch: int) -> Image:
    texel = read_format(description)
    if pitch % PITCH_ALIGNMENT or not 0 < width * texel.texel_bytes <= pitch:
        cause = f"the pitch of {pitch:,} bytes must hold a row and be a multiple of {PITCH_ALIGNMENT}"
        raise failure(INVALID_VALUE, cause, "Allocate with cudaMallocPitch. The width counts texels.", Kind.BAD_TEXTURE)
    if not 0 <= (height - 1) * pitch < _room(session, address):
        raise failure(INVALID_VALUE, f"{height:,} rows do not fit the allocation", kind=Kind.BAD_TEXTURE)
    return Image(address, texel, width, height, pitch)


def _room(session: Session, address: int) -> int:
    if not (allocation := session.runtime.memory.find(address)):
        raise failure(INVALID_VALUE, "the texels are not in device memory", "Use cudaMalloc.", Kind.BAD_TEXTURE)
    return allocation.address + allocation.size - address


def _create(session: Session, image: Image, how: SamplerSettings) -> int:
    channels, channel_bytes, kind = image.format
    as_fractions = bool(how.reads_fractions) and kind != FLOAT
    if as_fractions and channel_bytes == 4:
        raise failure(
            "cudaErrorInvalidNormSetting", "only 8 and 16 bits can be read as fractions", kind=Kind.BAD_TEXTURE
        )
    if how.filtered and kind != FLOAT and not as_fractions:
        advice = "Store floats, or read with cudaReadModeNormalizedFloat."
        raise failure("cudaErrorInvalidFilterSetting", "integers cannot be filtered", advice, Kind.BAD_TEXTURE)
    allowed = (WRAP, MIRROR, BORDER) if how.normalised else (BORDER,)
    largest = (1 << 8 * channel_bytes - (kind == SIGNED)) - 1
    sampler = session.runtime.memory.allocate(SAMPLER.size, "constant", session.runtime.host.place, SAMPLER_NAME)
    SAMPLER.pack_into(
        sampler.data.data,
        0,
        *(image.address, image.pitch, 0 if how.filtered or as_fractions else image.format.texel_bytes),
        *(size := (image.width, image.height, image.depth)),
        *(size if how.normalised else (1, 1, 1)),
        *(mode if mode in allowed else CLAMP for mode in how.address_modes),
        *(bool(how.filtered), channels, channel_bytes, kind == SIGNED),
        *(largest if as_fractions else 0, *how.border),
    )
    return sampler.address
