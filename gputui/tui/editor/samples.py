"""The sample programs in `kernels/`."""

import os
from itertools import count
from pathlib import Path

from gputui.files.source import Source, read_source
from gputui.folders import KERNELS
from gputui.worker.languages import LANGUAGES

DEFAULT_SAMPLE = "vector_add.py"


def samples() -> dict[str, Path]:
    return {path.name: path for path in sorted(KERNELS.iterdir()) if path.suffix in LANGUAGES and path.is_file()}


def open_sample(name: str = DEFAULT_SAMPLE) -> Source:
    """A copy that will be saved in the current folder, under a name that no file there has."""
    sample = samples()[name]
    names = (name if number == 1 else f"{sample.stem}_{number}{sample.suffix}" for number in count(1))
    return Source(next(name for name in names if not os.path.lexists(name)), read_source(str(sample)).text)


def purpose(sample: Path) -> str:
    """A sample's first line says what it shows."""
    return read_source(str(sample)).text.partition("\n")[0].strip('"/ ')
