import pytest

from gputui.cli.main import main
from gputui.device.catalog import BUILT_IN, built_in_devices, load_device
from gputui.problem import Refusal

HEAD = 'format = 1\nbased_on = "h100"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        path = tmp_path / "lab.toml"
        path.write_bytes(text.encode(encoding))
        return load_device(str(path))

    return load


def words_of(action, *arguments):
    with pytest.raises(Refusal) as refusal:
        action(*arguments)
    return f"{refusal.value.problem.message} {refusal.value.problem.advice}"


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Tesla K40", "k40"),
        ("RTX 4090", "rtx4090"),
        ("4090", "rtx4090"),
        ("GeForce 8800 GTX", "8800gtx"),
        ("gtx-295", "gtx295"),
        ("Quadro NVS 4200M", "nvs4200m"),
        ("NVIDIA A100-SXM4-40GB", "a100"),
    ],
)
def test_natural_spellings(spelling, name):
    assert load_device(spelling) == load_device(name)


@pytest.mark.parametrize(("typo", "nearest"), [("rtx4080", "rtx4090"), ("K20", "k40"), ("C2070", "c2050")])
def test_an_unknown_name_gets_the_nearest(typo, nearest):
    assert f"Did you mean {nearest}?" in words_of(load_device, typo)


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 5000, "gone.toml"], ids=range(4))
def test_what_is_no_device_is_refused(name):
    assert "There is no device" in words_of(load_device, name)


@pytest.mark.parametrize(
    ("name", "single", "double"),
    [("c2050", 1030, 515), ("k40", 5040, 1680), ("p100", 9500, 4750), ("t4", 8100, 254), ("a100", 19500, 9700)],
)
def test_peaks_match_datasheets(name, single, double):
    gpu = load_device(name).summary()
    assert (gpu.gflops_single, gpu.gflops_double) == pytest.approx((single, double), rel=0.01)


def test_bandwidth_follows_from_the_bus():
    for device in built_in_devices().values():
        assert device.memory.dram_rate == pytest.approx(device.memory.mhz * device.memory.bus_bits / 4000, rel=0.005)


def test_only_the_h100_is_checked():
    assert [name for name, device in built_in_devices().items() if device.checked] == ["h100"]


def test_a_file_inherits_all_but_the_name_and_the_check(load):
    device, base = load(HEAD + "sms = 2\n[memory]\ndram_rate = 100"), load_device("h100")
    assert (device.name, device.checked, device.sms, device.memory.dram_rate) == ("lab", False, 2, 100)
    assert (device.limits, device.memory.size) == (base.limits, base.memory.size)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(load, encoding, line_end):
    assert load((HEAD + 'name = "Salle télé"\n').replace("\n", line_end), encoding).name == "Salle télé"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "format is missing"),
        ("format = 2\nnew_field = 1", "format 2. This one reads up to format 1. Upgrade"),
        ("format = 1", "compute_capability is missing"),
        ('format = 1\nbased_on = "t5"', "Did you mean t4?"),
        ('format = 1\nbasedon = "t4"', "Did you mean based_on?"),
        (HEAD + "sms = = 2", "line 3"),
        (HEAD + 'sms = "many"', "sms must be int"),
        (HEAD + "sms = 1000000000", "sms is 1e+09"),
        (HEAD + "memory = 3", "memory must be"),
        (HEAD + "dram_rate = 3", "dram_rate, under [memory]"),
        (HEAD + "[memory]\ndram_rat = 3", "memory.dram_rat. Did you mean dram_rate?"),
        (HEAD + "[memory]\ndram_rate = nan", "memory.dram_rate"),
        (HEAD + "[memory]\ndram_efficiency = 1e-300", "memory.dram_efficiency"),
        (HEAD + "[limits]\nwarps_per_sm = 8", "limits.warps_per_sm is 8"),
        (HEAD + "[limits]\nregisters_per_sm = 4096", "limits.registers_per_sm is 4096"),
        (HEAD + "[limits]\nshared_per_sm = 65536", "limits.shared_per_block_opt_in"),
        (HEAD + 'name = "\\u001b[2J"', "name must be"),
        (HEAD + "a = " + "[" * 5000, "not TOML"),
        (HEAD + "#" * 70000, "limit for a device file, 64 KiB"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_damaged_file_names_the_fault(load, text, words):
    assert words in words_of(load, text)


def test_a_name_may_be_in_any_script_and_a_file_may_have_any_name(tmp_path, load):
    assert load(HEAD + 'name = "实验室\u3000GPU\xa01"').name == "实验室\u3000GPU\xa01"
    (path := tmp_path / f"{'x' * 100}.TOML").write_text(HEAD)
    assert load_device(str(path)).name == "x" * 64


def test_a_whole_file_needs_no_base(load):
    assert load((BUILT_IN / "h100.toml").read_text()) == load_device("h100")


def test_the_list_fits_a_terminal_and_marks_the_unchecked(capsys):
    main(["devices"])
    text = capsys.readouterr().out
    assert text.count(" unchecked |") == len(built_in_devices()) - 1
    assert max(map(len, text.splitlines())) <= 80


def test_one_device_shows_its_peaks_and_lacks(capsys):
    main(["devices", "8800 GTX"])
    text = " ".join(capsys.readouterr().out.split())
    for words in (
        "128 CUDA Cores",
        "345.6 GFLOP/s",
        "float64: none",
        "86.4 GB/s",
        "shuffles (from 3.0)",
        "not checked",
    ):
        assert words in text
