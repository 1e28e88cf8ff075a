"""`gputui help`."""

import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from difflib import get_close_matches

from gputui.cli.parser import Parser
from gputui.cli.streams import STDOUT, print_lines
from gputui.folders import MANUAL
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

EXAMPLES = {"gputui help": "The topics", "gputui help tutorial": "One kernel, from its first run to a fix"}
PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")
LINK = re.compile(r"\[([^\]]+)\]\(([\w-]+)\.md[^)]*\)")
MOST_COLUMNS = 120


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    parser.add_argument("topic", nargs="?", metavar="TOPIC", help="a page's name, such as numba")
    return parser.read(words)


def execute(options: Namespace) -> int:
    pages = {path.stem: path.read_text(encoding="utf-8") for path in sorted(MANUAL.glob("*.md"))}
    if options.topic is None:
        print_lines(f"{topic:<18}{text.splitlines()[0].lstrip('# ')}" for topic, text in pages.items())
        return 0
    topic = options.topic.lower().removeprefix("docs/").removesuffix(".md")
    if topic not in pages:
        raise Refusal(Problem(Kind.UNKNOWN_TOPIC, f"The manual has no page {options.topic!r}.", _nearest(topic, pages)))
    STDOUT.write(_laid_out(pages[topic]) if sys.stdout.isatty() else pages[topic])
    return 0


def _nearest(topic: str, pages: dict[str, str]) -> str:
    """Pages with a like name, or else those that speak of it most."""
    mentions = {name: count for name, text in pages.items() if (count := text.lower().count(topic))}
    names = get_close_matches(topic, pages, cutoff=0.7) or sorted(mentions, key=lambda name: -mentions[name])[:3]
    return f"Try gputui help {', or '.join(names)}." if names else "gputui help lists them."


def _laid_out(page: str) -> str:
    from rich.console import Console
    from rich.markdown import Markdown

    console = Console(width=min(Console().width, MOST_COLUMNS))
    with console.capture() as captured:
        console.print(Markdown(LINK.sub(r"\1 (`help \2`)", PICTURE.sub("", page)), hyperlinks=False))
    return captured.get()
