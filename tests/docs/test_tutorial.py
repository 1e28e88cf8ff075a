"""The tutorial's program, with its edits, does what the tutorial says."""

import json
import re

import pytest
from manual import PAGES

PAGE = PAGES["docs/tutorial.md"]


def patched(text, diff):
    old, new = ("".join(f"{row[1:]}\n" for row in diff.splitlines() if row[0] == sign) for sign in "-+")
    assert old in text
    return text.replace(old, new)


@pytest.mark.slow
def test_the_fix_gains_and_the_race_is_found(gputui, write_program, tmp_path):
    (flip,), (fix, race) = (re.findall(rf"(?s)```{kind}\n(.*?)```", PAGE) for kind in ("python", "diff"))
    times = []
    for text in (flip, patched(flip, fix)):
        done = gputui("prof", "--json", tmp_path / "profile.json", write_program(text, "flip.py"))
        assert done.stdout == "mirrored: True\n"
        assert ("1. Uncoalesced loads: flip, flip.py:11" in done.stderr) == (text == flip)
        times += [launch["ns"] for launch in json.loads((tmp_path / "profile.json").read_bytes())["launches"]]
    assert times[0] == pytest.approx(19_000, rel=0.1) and times[0] / times[1] == pytest.approx(5, rel=0.2)
    assert "[race-global]" in gputui("check", write_program(patched(patched(flip, fix), race))).stderr
