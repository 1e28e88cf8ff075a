"""The student's own headers and modules that a program needs."""

import posixpath
import re
from contextlib import suppress

from gputui import limits
from gputui.builds.gathering import HEADER_NAME
from gputui.course.format.goals import written_in
from gputui.course.grading.submissions import Submission, Unreadable, Upload
from gputui.files.encoding import detect_encoding

IMPORTED = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t(]+|import[ \t]+)([\w., \t]*)", re.MULTILINE)


def files_for(program: Upload, submission: Submission) -> dict[str, bytes]:
    """By their paths in the submission, the program's first. Raises `Unreadable` for the program alone."""
    files, waiting = {program.shown: program.read()}, [program.shown]
    by_key = {path.casefold(): upload for path, upload in submission.helpers.items()}
    while waiting:
        for path in _named_by(name := waiting.pop(), files[name], program.shown):
            if path not in files and path.casefold() in by_key and sum(map(len, files.values())) < limits.SOURCE_BYTES:
                with suppress(Unreadable):
                    files[path] = by_key[path.casefold()].read()
                    waiting.append(path)
    return files


def _named_by(path: str, data: bytes, program: str) -> list[str]:
    text = detect_encoding(data).decode(data).replace("\r", "\n").lstrip("\ufeff")
    if written_in(program) == "cuda":
        names = (re.sub(r"\\+", "/", name) for name, _ in HEADER_NAME.findall(text) if name)
        return [posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in names]
    modules = [
        module
        for package, rest in IMPORTED.findall(text)
        for name in re.findall(r"[\w.]+", rest) or [""]
        for module in (package, f"{package}.{name}".strip("."))
    ]
    stems = (posixpath.join(posixpath.dirname(program), *module.split(".")) for module in modules if module.strip("."))
    return [stem + ending for stem in stems for ending in (".py", "/__init__.py")]
