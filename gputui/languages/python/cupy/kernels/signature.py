"""The parameters of an `ElementwiseKernel` or a `ReductionKernel`, and the arguments that are bound to them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gputui.languages.python.cupy.array import is_scalar, ndarray
from gputui.languages.python.cupy.calls import unsupported_type
from gputui.languages.python.cupy.copying import resident
from gputui.languages.python.cupy.ufuncs import common_shape

Shape = tuple[int, ...]
C_NAMES = {
    "bool": "bool",
    "int8": "signed char",
    "int16": "short",
    "int32": "int",
    "int64": "long long",
    "uint8": "unsigned char",
    "uint16": "unsigned short",
    "uint32": "unsigned int",
    "uint64": "unsigned long long",
    "float16": "float16",
    "float32": "float",
    "float64": "double",
    "complex64": "complex<float>",
    "complex128": "complex<double>",
}


class Parameter(NamedTuple):
    name: str
    type: str
    """A dtype's name, or one letter that stands for any."""
    is_raw: bool
    """The code indexes it itself."""
    is_output: bool


def _parameters(text: str, is_output: bool) -> list[Parameter]:
    parsed = []
    for declaration in filter(str.strip, text.split(",")):
        *keywords, kind, name = ["", *declaration.split()]
        if not kind or set(keywords) - {"", "raw", "_non_const"}:
            raise ValueError(f"Syntax error: {declaration.strip()!r} is not a type and a name")
        if name == "i":
            raise ValueError("Can not use 'i' as a parameter name")
        parsed.append(Parameter(name, kind if len(kind) == 1 else np.dtype(kind).name, "raw" in keywords, is_output))
    return parsed


class Signature:
    def __init__(self, name: str, inputs: str, outputs: str) -> None:
        if not (name.isascii() and name.isidentifier()):
            raise ValueError(f'Invalid kernel name: "{name}"')
        self.name, self.inputs, self.outputs = name, _parameters(inputs, False), _parameters(outputs, True)
        self.parameters = self.inputs + self.outputs

    def bind(self, arguments: Sequence[Any]) -> "Binding":
        if len(arguments) not in (len(self.inputs), len(self.parameters)):
            counts = f"either {len(self.inputs)} or {len(self.parameters)} (with outputs), but given {len(arguments)}"
            raise TypeError(f"Wrong number of arguments for {self.name!r}. It must be {counts}.")
        return Binding(self, dict(zip(self.parameters, map(_argument, arguments), strict=False)))


def _argument(value: Any) -> Any:
    if is_scalar(value):
        return value
    if (array := resident(value)) is None:
        raise unsupported_type(value)
    return array


class Binding:
    def __init__(self, signature: Signature, values: dict[Parameter, Any]) -> None:
        self._signature, self.values = signature, values
        self.letters: dict[str, str] = {}
        for parameter, array in sorted(self.arrays.items(), key=lambda each: not each[0].is_output):
            given, is_letter = array.dtype.name, len(parameter.type) == 1
            if (wanted := self.letters.setdefault(parameter.type, given) if is_letter else parameter.type) != given:
                letter = f" {parameter.type}" * is_letter
                raise TypeError(f"Type is mismatched. {parameter.name} {given} {wanted}{letter}")

    @property
    def arrays(self) -> dict[Parameter, ndarray]:
        return {parameter: value for parameter, value in self.values.items() if isinstance(value, ndarray)}

    def dtype_of(self, parameter: Parameter) -> str:
        """As in CuPy, a letter that no array has settled is a KeyError."""
        return self.letters[parameter.type] if len(parameter.type) == 1 else parameter.type

    def loop_shape(self, with_outputs: bool) -> Shape:
        looped = [
            array._values for each, array in self.arrays.items() if not each.is_raw and with_outputs >= each.is_output
        ]
        if not looped:
            raise ValueError("Loop size is undecided.")
        return common_shape(looped)

    def results(self, shape: Shape) -> list[ndarray]:
        """Makes those that were not given."""
        for each in self._signature.outputs:
            if each not in self.values:
                if each.is_raw:
                    raise ValueError("Output array size is Undecided")
                self.values[each] = ndarray(shape, self.dtype_of(each))
            elif not each.is_raw and self.values[each].shape != shape:
                raise ValueError("Out shape is mismatched")
        return [self.values[each] for each in self._signature.outputs]
