"""The rule that `-M` writes for make."""

import os
import re

from gputui.builds.stored import Unit


def make_rule(unit: Unit, target: str, phony_headers: bool) -> str:
    inside = "" if os.path.isabs(unit.path) else os.path.join(unit.folder, "")
    source, *headers = map(_escaped, [unit.path, *(file.removeprefix(inside) for file in list(unit.files)[1:])])
    lines = [" \\\n  ".join([f"{_escaped(target)}: {source}", *headers])]
    return "\n\n".join([*lines, *(f"{header}:" for header in headers if phony_headers)]) + "\n"


def _escaped(path: str) -> str:
    return re.sub(r"(?<!\\)[ #]", r"\\\g<0>", path.replace(os.sep, "/")).replace("$", "$$")
