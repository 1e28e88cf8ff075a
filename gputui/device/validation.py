"""Turns a device file's tables into a `Device` that the model can run, or names the field that is wrong."""

import difflib
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

import msgspec
from msgspec.structs import fields

from gputui.device.occupancy import round_up
from gputui.device.spec import Device, Section
from gputui.profile.constants import WARP_SIZE, warps_in

Table = dict[str, Any]
FEWEST_REGISTERS = 16
LONGEST_NAME = 64
NOT_IN_A_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
RANGES: dict[str, tuple[float, float]] = {
    "compute_capability": (0, 99),
    "sms": (1, 4096),
    "*mhz": (10, 100_000),
    "copy_engines": (1, 64),
    "limits.warps_per_sm": (1, 1024),
    "limits.blocks_per_sm": (1, 1024),
    "limits.registers_per_thread": (FEWEST_REGISTERS, 65536),
    "limits.shared_*": (0, 1 << 22),
    "limits.*": (1, 2**31 - 1),
    "pipes.multiply": (0, 65536),
    "pipes.in_step": (0, 1),
    "pipes.integer_adds": (0, 1),
    "pipes.*": (0.01, 65536),
    "memory.dram_efficiency": (0.01, 1),
    "memory.l2_usable": (0.01, 1),
    "memory.bus_bits": (1, 1 << 20),
    "*_cycles": (0.01, 1000),
    "peer_rate": (0, 1e7),
    "*rate": (0.01, 1e7),
    "*interval": (0, 1e6),
    "latency.*": (1, 1e6),
    "host.queue_depth": (1, 1 << 20),
    "host.*": (0, 1e10),
}
"""Far wider than any GPU, yet narrow enough that no time overflows and no table fills memory. The first match holds."""


class BadField(Exception):
    def __init__(self, cause: str, advice: str = "Correct that field and try again.") -> None:
        super().__init__(cause)
        self.cause = cause
        self.advice = advice


def validated(table: Table) -> Device:
    _check_keys(table, Device, "")
    try:
        device = msgspec.convert(table, Device)
    except msgspec.ValidationError as error:
        raise BadField(
            re.sub(r"Expected (.*) - at `\$\.(.*)`", r"\2 must be \1", str(error)).replace("`", "")
        ) from None
    for field, value in _numbers(msgspec.to_builtins(device), ""):
        least, most = next((span for pattern, span in RANGES.items() if fnmatchcase(field, pattern)), (value, value))
        if not least <= value <= most:
            raise BadField(f"{field} is {value:g}, and must be from {least:,} to {most:,.0f}")
    if cause := next(_contradictions(device), None):
        raise BadField(cause)
    return device


def _check_keys(table: Table, section: type[Section], prefix: str) -> None:
    known = {field.name: field for field in fields(section)}
    for key, value in table.items():
        if key not in known:
            raise BadField(f"there is no field {prefix}{key}", f"Did you mean {_nearest_field(prefix, key)}?")
        if isinstance(value, dict) and _is_section(known[key].type):
            _check_keys(value, known[key].type, f"{key}.")
    if missing := [name for name, field in known.items() if field.required and name not in table]:
        advice = 'Add it, or take what is missing from another device with a line such as based_on = "t4" at the top.'
        raise BadField(f"{prefix}{missing[0]} is missing", advice)


def _is_section(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _nearest_field(prefix: str, key: str) -> str:
    """In any table, because a key is as often misplaced as misspelt."""
    tables = {f"{field.name}.": field.type for field in fields(Device) if _is_section(field.type)} | {"": Device}
    known = [("", "based_on"), *((table, field.name) for table, kind in tables.items() for field in fields(kind))]
    table, name = max(
        known, key=lambda each: (difflib.SequenceMatcher(None, key.lower(), each[1]).ratio(), each[0] == prefix)
    )
    if table == prefix:
        return name
    return f"{name}, under [{table[:-1]}]" if table else f"{name}, above the first table"


def _numbers(value: object, field: str) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _numbers(each, f"{field}.{key}" if field else key)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _numbers(each, field)
    elif isinstance(value, int | float):
        yield field, value


def _contradictions(device: Device) -> Iterator[str]:
    """The largest block that the limits allow must fit on an SM."""
    if not device.name.strip() or len(device.name) > LONGEST_NAME or NOT_IN_A_NAME.search(device.name):
        yield f"name must be one line of 1 to {LONGEST_NAME} characters"
    if device.compute_capability[1] > 9:
        yield "the second number of compute_capability must be one digit"
    limits = device.limits
    block = f"a block of {limits.threads_per_block} threads (limits.threads_per_block)"
    warps = warps_in(limits.threads_per_block)
    if warps > limits.warps_per_sm:
        yield f"limits.warps_per_sm is {limits.warps_per_sm}, but {block} needs {warps}"
    registers = round_up(warps, limits.warp_unit) * round_up(FEWEST_REGISTERS * WARP_SIZE, limits.register_unit)
    if registers > limits.registers_per_sm:
        yield f"limits.registers_per_sm is {limits.registers_per_sm}, but {block} needs {registers}"
    for field in ("shared_per_block", "shared_per_block_opt_in"):
        shared = round_up(getattr(limits, field) + limits.shared_reserved, limits.shared_unit)
        if shared > limits.shared_per_sm:
            yield f"limits.shared_per_sm is {limits.shared_per_sm}, but a block at limits.{field} needs {shared}"
