"""`gputui calibrate`, on what its probes printed on real GPUs."""

import re
from functools import reduce
from pathlib import Path

import pytest

from gputui.cli.main import main
from gputui.device.catalog import load_device
from gputui.hardware import setup
from gputui.hardware.calibration import probing
from gputui.hardware.calibration.device_file import calibration_from, device_text, nearest_device
from gputui.hardware.calibration.fields import MEASURED
from gputui.hardware.calibration.readings import parse_readings
from gputui.problem import Refusal

RUNS = Path(__file__).with_name("test_calibration_runs")
H100 = (RUNS / "h100.txt").read_text(encoding="utf-8")
SET_OTHERWISE = ("launch_floor", "latency.l2", "host.context")
"""h100.toml says how."""


def calibrated(text):
    return calibration_from(parse_readings(text))


def loaded(text, folder):
    path = folder / "gpu.toml"
    path.write_text(device_text(calibrated(text)), encoding="utf-8")
    return load_device(str(path))


def changed(text, **probes):
    """With each probe's readings replaced by a table of results by amount."""
    kept = [line for line in text.splitlines() if line.split()[0] not in probes]
    added = [f"{probe} {amount} {result}" for probe, rows in probes.items() for amount, result in rows.items()]
    return "\n".join(kept + added)


def field_of(device, field):
    return reduce(getattr, field.split("."), device)


def test_repeated_readings_give_their_median_and_other_output_is_ignored():
    readings = parse_readings("name A  B\r\n   p 1 10\np 1 90\nwarning: a b\np 1 20\np 3 60\np 5 nan\n")
    assert (readings.name, readings.series("p")) == ("A B", [(1, 20), (3, 60)])
    assert (readings.slope("p"), readings.intercept("p")) == (20, 0)


def test_the_query_gives_the_built_in_h100s_limits(tmp_path):
    device, built_in = loaded(H100, tmp_path), load_device("h100")
    for field in ["name", "mhz", "pipes", *calibrated(H100).queried]:
        assert field_of(device, field) == field_of(built_in, field), field
    assert not device.checked


@pytest.mark.parametrize("field", [field for field in MEASURED if field not in SET_OTHERWISE])
def test_the_built_in_h100_agrees_with_its_calibration(field):
    assert field_of(load_device("h100"), field) == pytest.approx(calibrated(H100).measured[field], rel=0.12)


def test_an_h200_differs_from_its_base_in_its_memory(tmp_path):
    text = (RUNS / "h200.txt").read_text(encoding="utf-8")
    device = loaded(text, tmp_path)
    assert (device.name, calibrated(text).base_name, device.sms) == ("NVIDIA H200", "h100", 132)
    assert device.memory.dram_rate == pytest.approx(4800, rel=0.03)  # The datasheet's.
    assert 0.8 < device.memory.dram_efficiency < 1


def test_every_line_says_where_it_comes_from():
    lines = [line for line in device_text(calibrated(H100)).splitlines() if " = " in line]
    assert lines[:4] == ["format = 1", 'based_on = "h100"', 'name = "NVIDIA H100 80GB HBM3"', "checked = false"]
    assert {"sms = 132  # queried", "mhz = 1980  # measured", "# queue_depth = 1024  # from h100"} <= set(lines)
    assert all(re.fullmatch(r"\w.*  # (queried|measured)|# .*  # from h100", line) for line in lines[4:])


@pytest.mark.parametrize(
    ("probes", "fields"),
    [
        ({"migration_ns": {}}, ["stalls.page_fault", "stalls.migration_rate"]),
        ({"empty_kernel_ns": {}, "HtoD_ns": {}}, ["launch_floor", "to_device.latency"]),
        ({"l2_read_ns": {100: 9, 200: 9}}, ["memory.l2_read_rate"]),
        ({"pin_ns": {100: 1, 200: 900}}, ["host.pin"]),
        ({"reread_ns": {0: 1000, 10**7: 2000, 2 * 10**7: 3000}}, ["memory.l2_usable"]),
    ],
)
def test_what_is_absent_or_impossible_comes_from_the_base(probes, fields, tmp_path):
    text = changed(H100, **probes)
    assert calibrated(text).missed == fields
    for field in fields:
        assert field_of(loaded(text, tmp_path), field) == field_of(load_device("h100"), field)


@pytest.mark.parametrize(
    ("major", "minor", "fp64_lanes", "base"),
    [(7, 5, 2, "t4"), (8, 0, 32, "a100"), (8, 6, 2, "rtx4090"), (10, 0, 64, "h100"), (12, 0, 2, "rtx4090")],
)
def test_the_base_is_the_nearest_chip_of_the_same_kind(major, minor, fp64_lanes, base):
    fp64_ns = {0: 0, fp64_lanes * 1980: 1000}
    assert nearest_device(parse_readings(changed(H100, major={0: major}, minor={0: minor}, fp64_ns=fp64_ns)))[0] == base


def test_a_name_stays_text(tmp_path):
    assert loaded(f'{H100}\nname A "B" \\ #1', tmp_path).name == 'A "B" \\ #1'


@pytest.mark.parametrize("text", ["", changed(H100, multiProcessorCount={0: 0})], ids=["nothing", "no SMs"])
def test_readings_of_no_gpu_are_refused(text):
    with pytest.raises(Refusal) as refusal:
        calibrated(text)
    assert "did not describe a usable GPU" in refusal.value.problem.message


def test_the_command_overwrites_only_when_told_to(tmp_path, monkeypatch, capsys):
    runs = []
    monkeypatch.setattr(probing, "run_probes", lambda say: runs.append(say) or H100)
    path = tmp_path / "lab.toml"
    path.write_text("mine")
    assert main(["calibrate", "-o", str(path)]) != 0
    assert (path.read_text(), runs) == ("mine", [])
    assert "Add -f" in capsys.readouterr().err
    assert main(["calibrate", "-f", "-o", str(path)]) == 0
    assert "the rest taken from h100" in capsys.readouterr().out
    assert load_device(str(path)).sms == 132


def test_without_a_driver_nothing_is_written(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(setup, "DRIVER", str(tmp_path / "absent"))
    assert main(["calibrate", "-o", str(tmp_path / "lab.toml")]) != 0
    assert "Calibrate on a computer that has the GPU" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
