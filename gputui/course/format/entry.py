"""The function of a learner's file that a lesson calls, as `lesson.toml` declares it."""

import re
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from gputui.course.format.files import TomlTable
from gputui.course.format.goals import Language

C_TYPES = {
    "float32": "float",
    "float64": "double",
    "int8": "signed char",
    "int16": "short",
    "int32": "int",
    "int64": "long long",
    "uint8": "unsigned char",
    "uint16": "unsigned short",
    "uint32": "unsigned int",
    "uint64": "unsigned long long",
}
SCALARS = {"int": "int32", "float": "float32", "double": "float64"}
IDENTIFIER = r"[A-Za-z_][A-Za-z_0-9]*"
PARAMETER = re.compile(rf"(?:(in|out|inout) ({'|'.join(C_TYPES)})|({'|'.join(SCALARS)})) ({IDENTIFIER})")
LAUNCH_KEYS = ("grid", "block", "shared")

Count = Annotated[int, Meta(ge=0)]
Size = Count | tuple[Count, ...]


class EntryParameter(NamedTuple):
    name: str
    dtype: str
    role: str
    """`in`, `out` or `inout` for an array; `scalar` otherwise."""

    @property
    def is_array(self) -> bool:
        return self.role != "scalar"

    @property
    def is_result(self) -> bool:
        return self.role in ("out", "inout")

    def in_c(self) -> str:
        return f"{'const ' if self.role == 'in' else ''}{C_TYPES[self.dtype]} {'*' if self.is_array else ''}{self.name}"


class Entry(TomlTable, frozen=True, kw_only=True):
    name: Annotated[str, Meta(pattern=rf"^{IDENTIFIER}\Z")]
    parameters: tuple[str, ...]
    sizes: Annotated[tuple[Size, ...], Meta(min_length=1)]
    large: Size
    hidden_sizes: tuple[Size, ...] = ()
    """Checked like `sizes`, but left out of the students' copy."""
    kernel: bool = False
    arrays: Literal["device", "host", "pinned"] = "device"
    libraries: bool = False
    """Whether cuBLAS, Thrust, CuPy and their kin may do the work."""

    def __post_init__(self) -> None:
        names = [parameter.name for parameter in self.signature]
        if len(set(names)) < len(names):
            raise ValueError("Two of the `parameters` have the same name")
        if not any(parameter.is_result for parameter in self.signature):
            raise ValueError("`parameters` needs an `out` or `inout` array to check")
        if self.kernel and (self.arrays != "device" or set(names) & set(LAUNCH_KEYS)):
            raise ValueError("A kernel takes device `arrays`, and no parameter named grid, block or shared")

    @property
    def signature(self) -> list[EntryParameter]:
        return [_parse(text) for text in self.parameters]

    def declaration(self, language: Language) -> str:
        if language == "cuda":
            head, parameters = "__global__ void" if self.kernel else "void", [each.in_c() for each in self.signature]
        else:
            head, parameters = "@cuda.jit def" if self.kernel else "def", [each.name for each in self.signature]
        return f"{head} {self.name}({', '.join(parameters)})"


def size_in_words(size: Size) -> str:
    return f"{size:,}" if isinstance(size, int) else " x ".join(map(str, size))


def _parse(text: str) -> EntryParameter:
    if not (match := PARAMETER.fullmatch(" ".join(text.split()))):
        raise ValueError(f"`parameters` holds {text!r}, where 'in float32 a', 'out int32 b' or 'int n' is expected")
    role, dtype, scalar, name = match.groups()
    return EntryParameter(name, dtype or SCALARS[scalar], role or "scalar")
