"""Opens a file as a program, and checks that a profiled one launched something."""

import os
import re
from contextlib import suppress
from itertools import chain

from gputui.builds.footer import is_executable
from gputui.builds.gathering import Gathered
from gputui.builds.options import BuildOptions
from gputui.builds.stored import read_executable
from gputui.files.notebook import read_notebook
from gputui.files.source import Source, read_source
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal
from gputui.profile.profile import Profile
from gputui.worker.languages import CUDA_C, NOTEBOOK, OTHER_FILES, UNKNOWN_FILE, Language, language_named, suffix_of


def open_program(path: str) -> Source:
    """An executable has no text of its own."""
    if is_executable(path):
        return Source(path, "")
    if language_named(path) is NOTEBOOK:
        return read_notebook(path)
    source = read_source(path)
    language_of(path)
    return source


def open_to_edit(path: str) -> Source:
    if language_named(path) is NOTEBOOK:
        advice = "Give it to gputui run, prof or check. Or edit it in Jupyter, and begin it with: %load_ext gputui"
        raise _not_a_program(path, "a notebook, which the workbench cannot edit", advice)
    return open_program(path)


def language_of(path: str) -> Language:
    if language := language_named(path):
        return language
    raise _not_a_program(path, *OTHER_FILES.get(suffix_of(path), UNKNOWN_FILE))


def texts_of(source: Source, options: BuildOptions) -> dict[str, str]:
    """A program's files that can be read, headers included, by absolute path."""
    texts = {os.path.abspath(source.path): source.text}
    with suppress(Refusal):
        if is_executable(source.path):
            return texts_in(source.path)
        if language_of(source.path) is CUDA_C:
            for each in chain([source], map(read_source, options.further_files)):
                texts = Gathered(each, options).unit.files | texts
    return texts


def texts_in(executable: str) -> dict[str, str]:
    return {path: text for unit in read_executable(executable) for path, text in unit.files.items()}


def never_launched(source: Source, profile: Profile) -> Problem | None:
    """An error if that leaves nothing to show, a warning if the program did copy something."""
    language = language_of(source.path)
    if profile.launches or not (kernel := re.search(language.kernel_pattern, source.text)):
        return None
    names = "|".join(re.findall(language.kernel_pattern, source.text))
    if re.search(language.launch_pattern.format(kernel=names), re.sub(language.comment_pattern, "", source.text)):
        return None  # It failed, was not reached, or came while the profiler was off.
    return Problem(
        Kind.NEVER_LAUNCHED,
        f"The kernel {kernel[1]} is defined but never launched, so there is no kernel to profile.",
        f"Launch it from the host code: {language.launch_example.format(kernel=kernel[1])}",
        (source.place_of(kernel.start(1)),),
        "warning" if profile.copies or source.cells else "error",
    )


def _not_a_program(path: str, what: str, advice: str) -> Refusal:
    return Refusal(Problem(Kind.NOT_A_PROGRAM, f"{path} is {what}.", advice))
