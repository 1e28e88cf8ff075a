"""Works out a typed expression for each lane. It has arithmetic, comparisons, variables and elements, and no calls."""

import ast
import operator
from collections.abc import Callable, Iterator, Sequence
from math import fmod, prod, trunc
from typing import Any

from textual.content import Content

from gputui.files.text import one_line
from gputui.profile.constants import WARP_SIZE
from gputui.profile.profile import coordinates
from gputui.profile.stepping import Number, Step, Steps
from gputui.tui.drawing import MUTED, heading
from gputui.tui.panes.stepper.drawings import cell_of, element, grid, length

Operators = dict[type, Callable[..., Any]]
IN_PYTHON: Operators = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.RShift: operator.rshift},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.LShift: lambda value, bits: value << bits % 64},
}
IN_C: Operators = IN_PYTHON | {
    ast.Div: lambda a, b: trunc(a / b) if isinstance(a + b, int) else a / b,
    ast.Mod: lambda a, b: int(fmod(a, b)),
}


class NotUnderstood(Exception):
    pass


def watches(texts: Sequence[str], steps: Steps, step: Step, width: int) -> Iterator[Content]:
    for text in texts:
        try:
            tree = ast.parse(text.strip(), mode="eval").body
            values = [_Lane(steps, step, lane).value_or_none(tree) for lane in range(WARP_SIZE)]
        except (SyntaxError, ValueError, NotUnderstood):
            yield heading(one_line(text), "is more than a watch can do. Try one such as row * n + col.")
            continue
        if len(set(map(repr, values))) > 1:
            yield heading(one_line(text), "watched, by lane")
            yield from grid(
                [cell_of(each, False, bool(step.lanes >> lane & 1)) for lane, each in enumerate(values)], 0, width
            )
        elif values[0] is None:
            yield heading(one_line(text), "is not known at this step")
        else:
            yield Content.assemble(
                (one_line(text), "bold"), " = ", cell_of(values[0], False), (" in every lane", MUTED)
            )


class _Lane:
    def __init__(self, steps: Steps, step: Step, lane: int) -> None:
        self._step, self._lane = step, lane
        self._operators = IN_PYTHON if step.place.file.lower().endswith((".py", ".pyw")) else IN_C
        self._dimensions = {
            "threadIdx": coordinates(steps.warp * WARP_SIZE + lane, steps.block),
            "blockIdx": coordinates(steps.block_number, steps.grid),
            "blockDim": steps.block,
            "gridDim": steps.grid,
        }

    def value_or_none(self, node: ast.expr) -> Number | None:
        try:
            value: Number | None = self._value(node)
        except (LookupError, TypeError, ArithmeticError):
            return None
        return value

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float() as value):
                return value
            case ast.Name(name):
                return self._step.variables[name][self._lane]
            case ast.Attribute(ast.Name(name) | ast.Attribute(ast.Name("cuda"), name), "x" | "y" | "z" as axis):
                return self._dimensions[name]["xyz".index(axis)]
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in self._operators:
                return self._operators[type(op)](self._value(left), self._value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return -self._value(operand)
            case ast.Subscript(ast.Name(name), ast.Tuple(indices)):
                return self._element(name, indices)
            case ast.Subscript(ast.Subscript(ast.Name(name), row), column):
                return self._element(name, [row, column])
            case ast.Subscript(ast.Name(name), index):
                return self._element(name, [index])
        raise NotUnderstood

    def _element(self, name: str, indices: list[ast.expr]) -> Number | None:
        """Of a global array, only the rows that the step touches are known."""
        at = list(map(self._value, indices))
        if array := self._step.shared.get(name):
            flat = sum(index * prod(array.shape[axis:]) for axis, index in enumerate(at, 1))
            return element(array, flat) if 0 <= flat < length(array) else None
        known = (each.values[at[0]] for each in self._step.accesses if each.array == name and at[0] in each.values)
        return next(known, None) if len(at) == 1 else None
