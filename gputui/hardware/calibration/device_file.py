"""From readings to the text of a device file, in which each line says where its value comes from."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

from gputui.device.catalog import FORMAT, built_in_devices
from gputui.device.spec import Device
from gputui.device.validation import LONGEST_NAME, BadField, Table, validated
from gputui.hardware.calibration.fields import MEASURED, Value, lanes, queried
from gputui.hardware.calibration.readings import Readings, Unmeasured
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

OLDEST_BASE = (5, 0)
"""Earlier generations have other memory rules, and no current nvcc compiles for them."""
FAST_FLOAT64 = 16
"""Lanes. It tells a data-centre chip from a graphics chip, which differ more than neighbouring generations do."""
HEADING = """\
# Written by gputui calibrate for one GPU and its host. Use it with --device FILE.
# "queried" is the driver's answer, and "measured" comes from a probe.
# A line that is commented out was not measured: it shows what based_on supplies."""


@dataclass(frozen=True)
class Calibration:
    name: str
    base_name: str
    base: Device
    queried: dict[str, Value]
    measured: dict[str, Value]

    @property
    def missed(self) -> list[str]:
        """The fields whose probes gave nothing usable here."""
        return [field for field in MEASURED if field not in self.measured]


def calibration_from(readings: Readings) -> Calibration:
    try:
        facts, (base_name, base) = queried(readings), nearest_device(readings)
        validated(_table(base, facts))
    except (Unmeasured, BadField) as error:
        message = f"The probes did not describe a usable GPU ({error})."
        raise Refusal(Problem(Kind.CALIBRATION_FAILED, message, "Try again while nothing else uses the GPU.")) from None
    measured = {}
    for field, formula in MEASURED.items():
        try:
            value = _rounded(formula(readings, base))
            validated(_table(base, {field: value}))
        except (Unmeasured, BadField):
            continue  # Noise can give an impossible value, such as a negative time, and then the base's is better.
        measured[field] = value
    return Calibration(readings.name[:LONGEST_NAME] or "Calibrated GPU", base_name, base, facts, measured)


def nearest_device(readings: Readings) -> tuple[str, Device]:
    major, minor = readings.whole("major"), readings.whole("minor")
    has_fast_float64 = lanes(readings, "fp64_ns") >= FAST_FLOAT64

    def distance(named: tuple[str, Device]) -> tuple[bool, bool, int]:
        device = named[1]
        apart = abs(10 * (device.compute_capability[0] - major) + device.compute_capability[1] - minor)
        return device.compute_capability < OLDEST_BASE, (device.pipes.fp64 >= FAST_FLOAT64) != has_fast_float64, apart

    return min(built_in_devices().items(), key=distance)


def device_text(calibration: Calibration) -> str:
    own = {"format": FORMAT, "based_on": calibration.base_name, "name": calibration.name, "checked": False}
    fields = {key: value for key, value in _table(calibration.base, {}).items() if key not in own}
    lines = [HEADING, *(f"{key} = {_literal(value)}" for key, value in own.items())]
    for key, value in fields.items():
        if isinstance(value, dict):
            lines += ["", f"[{key}]", *(_line(calibration, f"{key}.{name}", each) for name, each in value.items())]
        else:
            lines.append(_line(calibration, key, value))
    return "\n".join(lines) + "\n"


def _line(calibration: Calibration, field: str, inherited: object) -> str:
    key = field.rpartition(".")[2]
    for origin, values in (("queried", calibration.queried), ("measured", calibration.measured)):
        if field in values:
            return f"{key} = {_literal(values[field])}  # {origin}"
    return f"# {key} = {_literal(inherited)}  # from {calibration.base_name}"


def _literal(value: object) -> str:
    """JSON and TOML spell these values alike."""
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value, ensure_ascii=False)


def _rounded(value: Any) -> Any:
    """To three digits, which is all that a probe repeats."""
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    if not isinstance(value, float):
        return value
    rounded = float(f"{value:.3g}")
    return int(rounded) if rounded.is_integer() else rounded


def _table(base: Device, fields: dict[str, Value]) -> Table:
    whole: Table = msgspec.to_builtins(base)
    for field, value in fields.items():
        table, _, key = field.rpartition(".")
        (whole[table] if table else whole)[key] = value
    return whole
