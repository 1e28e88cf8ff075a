import json

import pytest
from example_profile import PROFILE, launch
from msgspec.structs import replace

from gputui.problem import Refusal
from gputui.profile.document import encode_profile
from gputui.profile.saved import read_profile
from gputui.reports.perfetto import encode_trace

DOCUMENT = b"".join(encode_profile(PROFILE)).decode()


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "saved.json").write_text(text, encoding=encoding)
    return read_profile(str(tmp_path / "saved.json"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_profile_comes_back_whole(tmp_path, encoding):
    profile = read(tmp_path, DOCUMENT.replace("\n", "\r\n"), encoding)
    assert profile == PROFILE
    assert profile.launches[0].analysis is profile.launches[1].analysis


def test_so_does_a_measured_one(tmp_path):
    measured = replace(PROFILE, source="measured", launches=[replace(launch(5), analysis=None)])
    assert read(tmp_path, b"".join(encode_profile(measured)).decode()) == measured


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format":1', '"format":2', "a newer gputui, in format 2"),
        ('"format":1,', "", "missing required field `format`"),
        ('"ns":2000', '"ns":"long"', "$.launches[1].ns"),
        ('"ns":2000', '"ns":-1', "$.launches[1].ns"),
        ('"sms":10', '"sms":0', "$.gpu.sms"),
        ('"gflops_double":1.0', '"gflops_double":0', "$.gpu.gflops_double"),
        ('{"warps":16}', "{}", "$.analyses[0].occupancy.caps"),
        ("[128,1,1]", "[128,0,1]", "$.launches[0].block[1]"),
        ('"analysis":0', '"analysis":7', "$.launches[0].analysis"),
        (DOCUMENT[300:], "", "truncated"),
        (DOCUMENT, "", "not a saved profile"),
    ],
    ids=range(11),
)
def test_damage_is_named(tmp_path, old, new, words):
    with pytest.raises(Refusal) as refusal:
        read(tmp_path, DOCUMENT.replace(old, new))
    assert words in refusal.value.problem.message


def test_the_perfetto_trace_is_in_microseconds_and_says_it_is_modelled():
    events = json.loads(b"".join(encode_trace(PROFILE)))["traceEvents"]
    assert [(e["tid"], e["dur"]) for e in events if e["name"] == "add(float32[::1])"] == [(7, 1.0), (7, 2.0)]
    assert all("modelled" in e["args"]["name"] for e in events if e["name"] == "process_name")
