"""Starts a course, with one whole lesson to copy from."""

import re
import secrets
from pathlib import Path

import tomli_w

from gputui.course.format import FORMAT
from gputui.files.text import one_line
from gputui.files.trees import create_folder, files_in

EXAMPLE = Path(__file__).with_name("example")
COURSE = """\
format = {format}
{names}lessons = ["scale"]  # folders, in the order in which they are taught

# Chooses the random inputs for grading. The students' copy does not have it.
seed = {seed}
"""


def new_course(folder: Path) -> None:
    title = one_line(folder.resolve().name)
    names = tomli_w.dumps({"id": "-".join(re.findall(r"\w+", title.lower())) or "course", "title": title})
    settings = COURSE.format(format=FORMAT, names=names, seed=secrets.randbelow(10**12))
    example = [(path.relative_to(EXAMPLE).as_posix(), path.read_bytes()) for path in files_in(EXAMPLE)]
    create_folder(folder, [("course.toml", settings.encode()), *example])
