"""Reads the manual's pages, and the commands that they and `--help` show."""

import io
import re
import shlex
from contextlib import redirect_stdout
from pathlib import Path

from gputui.cli.commands import COMMANDS
from gputui.cli.main import main

ROOT = Path(__file__).parents[2]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
BLOCK = re.compile(r"(?ms)^ *```.*?\n(.*?)^ *```$")
COMMAND = re.compile(r"(?m)^ *(?:\$ )?(gputui(?: (?!=|\w+:).*)?)$")
"""Neither a line of TOML, nor what `check` prints."""


def prose(text):
    return BLOCK.sub("", text)


def help_of(command):
    with redirect_stdout(io.StringIO()) as out:
        assert main([*command.split(), "--help"]) == 0
    return out.getvalue()


def examples():
    """Each page's commands in order, without the word `gputui`. One that is shown again is left out."""
    texts = {page: "".join(BLOCK.findall(text)) for page, text in PAGES.items()}
    texts |= {f"{name} --help".strip(): help_of(name).partition("\nexamples:\n")[2] for name in COMMANDS}
    seen, found = set(), {}
    for where, text in texts.items():
        for line in COMMAND.findall(text):
            if (words := tuple(shlex.split(line, comments=True)[1:])) not in seen:
                seen.add(words)
                found.setdefault(where, []).append(words)
    return found
