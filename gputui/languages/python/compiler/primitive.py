"""Teach kernels a function: which argument types it takes, and the instructions that it becomes.

Numba's `@overload` compiles a Python body for each use, at some 20 ms each. A definition here emits its
instructions in place, and goes before anything that Numba knows about the same function.
"""

import inspect
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from numba.core import errors, types
from numba.core.typing import templates

from .target import TARGET, Builder, Context, NumbaType, Value

Emit = Callable[..., Value]
"""Takes the lowering context, the builder and the arguments' values. Returns the result, or None."""


class TypedForm(NamedTuple):
    result: NumbaType
    parameters: tuple[NumbaType, ...]
    emit: Emit

    @property
    def args(self) -> tuple[NumbaType, ...]:
        """The name under which Numba's overload resolution reads the parameters."""
        return self.parameters


Definition = Callable[..., TypedForm | None]
"""Takes the typing context and the arguments' types. Given its own case's parameters, it gives that case again."""

registry = templates.Registry()
_definitions: defaultdict[Hashable, list[Definition]] = defaultdict(list)


class Primitive:
    """A function that exists only inside kernels, such as `cuda.grid`."""

    def __init__(self, name: str, definition: Definition) -> None:
        self.name, self.__name__ = name, name.rpartition(".")[2]
        self._definition = definition
        _definitions[self].append(definition)

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(f"cuda.{self.name} cannot be called from host code, only inside a kernel")

    def __repr__(self) -> str:
        return f"<function {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_name(self.name)

    @cached_property
    def kernel_type(self) -> NumbaType:
        return types.Function(_template(self, self._definition))


@dataclass(frozen=True, eq=False)
class SpecialRegister:
    """A value that differs between threads although it is spelled like a constant, such as `cuda.laneid`."""

    name: str
    kernel_type: NumbaType
    read: Callable[[Builder], Value]

    def __repr__(self) -> str:
        return f"<cuda.{self.name}, known only inside a kernel>"

    def __getattr__(self, axis: str) -> NoReturn:
        if axis in ("x", "y", "z"):
            raise AttributeError(f"cuda.{self.name}.{axis} cannot be read from host code, only inside a kernel")
        raise AttributeError(axis)

    def __reduce__(self) -> tuple[Any, ...]:
        return _by_name(self.name)


def _by_name(name: str) -> tuple[Any, ...]:
    """A pickled kernel takes its globals along, and these are known by their identity."""
    return pkgutil.resolve_name, (f"numba.cuda:{name}",)


def primitive(name: str) -> Callable[[Definition], Primitive]:
    return lambda definition: Primitive(name, definition)


def extend(function: Hashable, definition: Definition) -> None:
    """Give one of Python's own functions or operators a meaning in kernels."""
    _definitions[function].append(definition)
    registry.register_global(function, types.Function(_template(function, definition)))


def one_of(cases: Iterable[TypedForm]) -> Definition:
    """The definition that picks the case needing the mildest conversions."""
    candidates = list(cases)

    def choose(typing: Context, *args: NumbaType) -> TypedForm | None:
        best: TypedForm | None = typing.resolve_overload(None, candidates, args, {})
        return best

    return choose


def find_emitter(typing: Context, function: Hashable, signature: Any) -> Emit | None:
    """Our instructions for exactly this signature, if we define it."""
    for definition in _definitions.get(function, ()):
        if _accepts(definition, len(signature.args)):
            case = definition(typing, *signature.args)
            if case and (case.result, case.parameters) == (signature.return_type, signature.args):
                return case.emit
    return None


def _accepts(definition: Definition, count: int) -> bool:
    code = definition.__code__
    named = code.co_argcount - 1
    return count == named or (count > named and bool(code.co_flags & inspect.CO_VARARGS))


def _template(function: Hashable, definition: Definition) -> type:
    def generic(template: Any, args: tuple[NumbaType, ...], keywords: dict[str, NumbaType]) -> Any:
        declared = list(inspect.signature(definition).parameters.values())[1:]
        spelling = inspect.Signature(declared)
        try:
            bound = spelling.bind(*args, **dict(keywords))
        except TypeError as mismatch:
            raise errors.TypingError(str(mismatch)) from None
        bound.apply_defaults()
        case = definition(template.context, *map(_type_of_default, bound.args))
        if case is None:
            return None
        signature = templates.signature(case.result, *case.parameters)
        variadic = any(parameter.kind is parameter.VAR_POSITIONAL for parameter in declared)
        return signature if variadic else signature.replace(pysig=spelling)

    members = {"key": function, "generic": generic, "prefer_literal": True, "metadata": {"target": TARGET}}
    return type("Definition", (templates.AbstractTemplate,), members)


def _type_of_default(argument: Any) -> NumbaType:
    if isinstance(argument, types.Type):
        return argument
    return types.none if argument is None else types.literal(argument)
