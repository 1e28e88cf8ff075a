from pathlib import Path

import pytest

from gputui import limits

PAGE = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
OURS = PAGE.partition("## gputui's")[2].partition("## CUDA's")[0]


def in_words(name, value):
    if name.endswith("_BYTES"):
        return f"{value // limits.MIB:,} MiB" if value >= limits.MIB else f"{value // limits.KIB} KiB"
    return f"{value} s" if name.endswith("_SECONDS") else f"{value:,}"


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper() and "_" in name])
def test_the_manual_states_each_limit(name):
    assert f" {in_words(name, getattr(limits, name))}" in OURS
