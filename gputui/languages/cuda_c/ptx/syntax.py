"""Reads the text of an `asm` statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

TYPE = re.compile(r"[bus](?:1|4|8|16|32|64)|b?f16(?:x2)?|t?f32|f64|e4m3|e5m2|pred")
COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
STATEMENT = re.compile(r"(?:([\w$%]+)\s*:(?!:)|(?:@\s*(!?\s*[\w$%]+)\s+)?([\w.:]+)([^;]*);?)")
OPERAND = re.compile(r"\{[^}]*\}|\[[^\]]*\]|[^,\s][^,]*")
NUMBER = re.compile(r"-?(0[xX][\da-fA-F]+|0[bB][01]+|\d+)[uU]?")
BYTES_FOR_A_NAME = 8


class Lacking(Exception):
    """The instruction has a form that gputui does not run."""


class Statement(NamedTuple):
    opcode: str
    """Empty for a label, whose name is the one operand."""
    modifiers: tuple[str, ...] = ()
    operands: tuple[str, ...] = ()
    guard: str = ""

    @property
    def types(self) -> list[str]:
        return [each for each in self.modifiers if TYPE.fullmatch(each)]

    @property
    def type(self) -> str:
        return self.types[-1]

    @property
    def name(self) -> str:
        return ".".join((self.opcode, *self.modifiers))

    def has(self, *modifiers: str) -> str:
        """The first of these that it has, or nothing."""
        return next((each for each in self.modifiers if each in modifiers), "")


def statements(text: str) -> Iterator[Statement]:
    """Braces are passed over: a register that is declared again simply replaces the earlier one."""
    for label, guard, name, rest in STATEMENT.findall(COMMENT.sub("", text)):
        if label:
            yield Statement("", (), (label,))
        else:
            opcode, *modifiers = name.lstrip(".").split(".")
            typed, rest = re.split(r"(?<=^)((?:\s*\.\w+)*)", rest, maxsplit=1)[1:]  # As in `.reg .f32 x`.
            modifiers = [each.partition("::")[0] for each in (*modifiers, *re.findall(r"\w+", typed))]
            operands = tuple(re.sub(r"\s", "", each) for each in OPERAND.findall(rest))
            yield Statement(opcode, tuple(modifiers), operands, guard.replace(" ", ""))


def is_scoped(text: str) -> bool:
    """Whether its registers end with it. Otherwise later `asm` statements may use them."""
    return text.lstrip().startswith("{") and text.count("{") == text.count("}")


def declared(statement: Statement) -> Iterator[str]:
    """`.reg .b32 t<2>` declares t0 and t1."""
    for operand in statement.operands:
        several = re.fullmatch(r"([^<]*)<(\d+)>", operand)
        yield from (f"{several[1]}{number}" for number in range(int(several[2]))) if several else [operand]


def written_out_bytes(text: str) -> int:
    """Its size if `t<2>` were `t0, t1`, roughly."""
    return len(text) + BYTES_FOR_A_NAME * sum(int(count[:12]) for count in re.findall(r"<\s*(\d+)", text))


def members(operand: str) -> list[str]:
    """Of `{a,b}`, or of `a|b`."""
    return re.split(r"[,|]", operand.strip("{}"))


def number(operand: str) -> int | None:
    if not (match := NUMBER.fullmatch(operand.strip("()"))):
        return None
    digits = match[1]
    return int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0) * (-1 if "-" in operand else 1)


def bits_in(type_: str) -> int:
    return 1 if type_ == "pred" else 32 if type_.endswith("x2") else int(re.findall(r"\d+", type_)[0])
