import re

import pytest

from gputui.cli.main import main
from gputui.folders import MANUAL, PACKAGE


def test_every_listed_topic_opens(capsys):
    assert main(["help"]) == 0
    topics = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert "tutorial" in topics
    for topic in topics:
        assert main(["help", topic]) == 0 and capsys.readouterr().out.startswith("# ")


def test_a_terminal_gets_no_markup(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert main(["help", "learning"]) == 0
    shown = capsys.readouterr().out
    assert "help workbench" in shown and ".md" not in shown and ".svg" not in shown


@pytest.mark.parametrize(
    ("asked", "offered"), [("tutorail", "tutorial"), ("gradescope", "teaching"), ("../x", "lists")]
)
def test_an_unknown_topic_leads_to_the_nearest(capsys, asked, offered):
    assert main(["help", asked]) == 2
    assert offered in capsys.readouterr().err


def test_messages_name_pages_that_exist():
    texts = (path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    named = {topic for text in texts for topic in re.findall(r"gputui help ([\w-]+) lists", text)}
    assert "numba" in named and named <= {path.stem for path in MANUAL.glob("*.md")}
