"""Reads a Jupyter notebook's code, cell by cell."""

import json
import os
import re
from typing import Any

import msgspec
from msgspec import Struct

from gputui import limits
from gputui.files.reading import FileKind, in_words, read_text
from gputui.files.source import LINE_END, Source
from gputui.kinds import Kind

NOTEBOOK = FileKind(
    "a notebook",
    Kind.DAMAGED_NOTEBOOK,
    limits.NOTEBOOK_BYTES,
    advice="Save it again from Jupyter, or download it again.",
    if_too_large="Clear its outputs in Jupyter, and save it again.",
    may_be_notebook=True,
)
FAULTS = {
    r"\A\s*\Z": ("is empty", ""),
    r"\A\s*<": ("is a web page, not a notebook", "Download the raw file, and not the page that shows it."),
    r"\Aversion https://git-lfs": ("is a pointer of Git LFS, not a notebook", "Fetch the file itself: git lfs pull"),
    r"(?m)^<{7} ": ("holds an unresolved merge conflict", "Keep one side of each <<<<<<< block, in a text editor."),
}
CUDA_CELL = re.compile(r"\s*(%%(prof|check)\b.*\s*)*%%(cu|cuda)\b")


class Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}


class Notebook(Struct):
    nbformat: int
    cells: list[Cell] | None = None
    metadata: dict[str, Any] = {}


def cell_name(notebook: str, number: int, text: str) -> str:
    """What stands for a file's name in its lines. `number` is that of its `In [ ]`, and a live session has no file."""
    name = f"cell {number}{'.cu' if CUDA_CELL.match(text) else ''}"
    return os.path.abspath(f"{notebook}:{name}" if notebook else name)


def read_notebook(path: str) -> Source:
    text, encoding = read_text(path, NOTEBOOK)
    notebook, cells = _decoded(path, text), list[Source]()
    for cell in notebook.cells or ():
        if cell.cell_type == "code" and (code := LINE_END.sub("\n", "".join(cell.source))).strip():
            may_fail = "raises-exception" in (cell.metadata.get("tags") or ())
            cells.append(Source(cell_name(path, len(cells) + 1, code), code, may_fail=may_fail))
    if len(code := "\n".join(cell.text for cell in cells)) > limits.SOURCE_BYTES:
        message = f"The code in {path} is larger than the limit for a program, {in_words(limits.SOURCE_BYTES)}."
        raise NOTEBOOK.refusal(message, "Keep data in a file of its own, and load it from a cell.")
    return Source(path, code, encoding, cells=tuple(cells))


def _decoded(path: str, text: str) -> Notebook:
    try:
        notebook = msgspec.convert(json.loads(text), Notebook)  # Unlike msgspec, json takes the NaN of some outputs.
    except json.JSONDecodeError as error:
        cause = "is cut short" if not text.rstrip().endswith("}") and text.lstrip()[:1] == "{" else "is not valid JSON"
        usual = f"{cause}: {error.msg.removesuffix(' at').lower()} at line {error.lineno:,}", ""
        fault, advice = next((FAULTS[pattern] for pattern in FAULTS if re.search(pattern, text)), usual)
        raise NOTEBOOK.refusal(f"{path} {fault}.", advice) from None
    except (ValueError, RecursionError) as error:
        raise NOTEBOOK.refusal(f"{path} is JSON, but not a notebook: {error}.") from None
    if notebook.nbformat != 4:
        advice = "Convert it: jupyter nbconvert --to notebook --nbformat 4 NOTEBOOK"
        raise NOTEBOOK.refusal(
            f"{path} is a notebook of format {notebook.nbformat}, and gputui reads format 4.", advice
        )
    if notebook.cells is None:
        raise NOTEBOOK.refusal(f"{path} has no list of cells.")
    kernel = notebook.metadata.get("kernelspec")
    if (
        language := str(kernel.get("language", "python")) if isinstance(kernel, dict) else "python"
    ).lower() != "python":
        raise NOTEBOOK.refusal(f"{path} is a notebook in {language}.", "gputui runs those whose kernel is Python.")
    return notebook
