"""Vector types such as `cuda.float32x4`, built from scalars and from shorter vectors."""

from numba.core import types

from ..compiler.primitive import Primitive, TypedForm
from ..compiler.target import Builder, Context, NumbaType, Value
from .structs import Vector

_C_NAMES = {
    "int8": ("char",),
    "int16": ("short",),
    "int32": ("int",),
    "int64": ("long", "longlong"),
    "uint8": ("uchar",),
    "uint16": ("ushort",),
    "uint32": ("uint",),
    "uint64": ("ulong", "ulonglong"),
    "float32": ("float",),
    "float64": ("double",),
}


class Constructor(Primitive):
    def __init__(self, element: str, length: int) -> None:
        self.aliases = [f"{name}{length}" for name in _C_NAMES[element]]
        self._kind = Vector(f"{element}x{length}", getattr(types, element), length)
        super().__init__(self._kind.name, lambda typing, *parts: self._case(typing, parts))

    def _case(self, typing: Context, parts: tuple[NumbaType, ...]) -> TypedForm | None:
        kind = self._kind
        fits = (
            p.element == kind.element if isinstance(p, Vector) else typing.can_convert(p, kind.element) for p in parts
        )
        if not all(fits) or sum(len(p.fields) if isinstance(p, Vector) else 1 for p in parts) != len(kind.fields):
            return None

        def emit(context: Context, builder: Builder, *args: Value) -> Value:
            elements = []
            for part, arg in zip(parts, args, strict=True):
                is_vector = isinstance(part, Vector)
                elements += [builder.extract_value(arg, i) for i in range(len(part.fields))] if is_vector else [arg]
            return context.make_tuple(builder, kind, elements)

        return TypedForm(kind, tuple(part if isinstance(part, Vector) else kind.element for part in parts), emit)


_CONSTRUCTORS = [Constructor(element, length) for element in _C_NAMES for length in (1, 2, 3, 4)]
NAMES: dict[str, object] = {name: each for each in _CONSTRUCTORS for name in (each.__name__, *each.aliases)}
