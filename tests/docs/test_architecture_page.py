import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def test_every_path_in_the_tour_and_the_recipes_exists():
    tour = PAGE.partition("## The way of one launch")[2].partition("## CUDA C's host side")[0]
    tour += (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8").partition("## Recipes")[2]
    paths = re.findall(r"`(\w+/[-\w./]*)`", tour)
    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / "gputui" / path).exists() and not (ROOT / path).exists()] == []


def test_every_folder_of_the_package_is_described():
    folders = [path.parent.name for path in (ROOT / "gputui").glob("*/__init__.py")]
    assert [name for name in folders if f"`{name}/`" not in PAGE] == []
