"""Names a session's cells, and keeps their text, so that every message can give a cell and a line."""

import ast
from itertools import dropwhile
from typing import Any

from IPython.core.inputtransformer2 import leading_empty_lines

from gputui.files.notebook import cell_name
from gputui.files.source import Source
from gputui.ownership import claim


class Cells:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._all: dict[str, Source] = {}
        self.current = Source("", "")
        self.announced: str | None = None
        """The text of a live session's next cell, whose number is known only when it is compiled."""
        shell.compile.get_code_name = self._name
        cleanups = shell.input_transformer_manager.cleanup_transforms
        cleanups[cleanups.index(leading_empty_lines)] = _keeping_line_numbers

    @property
    def source(self) -> Source:
        return Source("", "", cells=tuple(self._all.values()))

    def begin(self, cell: Source) -> None:
        self.current = self._all[cell.path] = cell
        claim(cell.path)

    def _name(self, raw: str, transformed: str, number: int) -> str:
        if (text := self.announced) is not None:
            self.announced = None
            self.begin(Source(cell_name("", number, text), text))
        return self.current.path or cell_name("", number, raw)

    def in_place(self, body: str) -> str:
        """The body of a cell magic, after as many empty lines as stand before it in its cell."""
        whole, body = self.current.text.rstrip(), body.rstrip()
        return "\n" * max(0, whole.count("\n") - body.count("\n")) + body + "\n"

    def run(self, body: str) -> Any:
        """Runs the body of a cell magic as the cell itself, and returns its last expression's value."""
        shell, code, name = self._shell, self.in_place(body), self.current.path
        python = shell.transform_cell(code)
        shell.compile.cache(python, shell.execution_count, raw_code=code)
        statements = ast.parse(python, name).body
        last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
        exec(compile(ast.Module(statements, []), name, "exec"), shell.user_ns)
        return (
            eval(compile(ast.Expression(last.value), name, "eval"), shell.user_ns)
            if isinstance(last, ast.Expr)
            else None
        )


def _keeping_line_numbers(lines: list[str]) -> list[str]:
    """IPython drops a cell's first empty lines, which only a cell magic needs."""
    rest = list(dropwhile(str.isspace, lines))
    return rest if rest and (rest[0].startswith("%%") or rest[0][0].isspace()) else lines
