"""`cuda.libdevice`: NVIDIA's library of scalar functions, by its own names."""

from collections.abc import Iterator

from numba.core import types

from ..compiler.instructions import call_libdevice
from ..compiler.primitive import Emit, Primitive, TypedForm, one_of
from ..compiler.target import Builder, Context, NumbaType, Value
from .mathematics import INSTRUCTIONS, apply, split_exponent, split_fraction
from .namespace import namespace

_TYPES = {"h": types.int16, "i": types.int32, "l": types.int64, "f": types.float32, "d": types.float64}

# A signature is its parameters and its result, in the letters above. `@` stands for each rounding mode.
_IN_BOTH_PRECISIONS = {
    "d>d": """acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc erfcinv erfcx erfinv exp exp10 exp2
        expm1 fabs floor j0 j1 lgamma log log10 log1p log2 logb nearbyint normcdf normcdfinv rcbrt rint round rsqrt
        sin sinh sinpi sqrt tan tanh tgamma trunc y0 y1 cyl_bessel_i0 cyl_bessel_i1""",
    "dd>d": "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "ddd>d": "fma",
    "di>d": "ldexp powi scalbn",
    "id>d": "jn yn",
    "d>i": "ilogb",
    "d>l": "llrint llround",
}
_OTHERS = {
    "f>f": """fast_cosf fast_exp10f fast_expf fast_log10f fast_log2f fast_logf fast_sinf fast_tanf frcp@ frsqrt_rn
        fsqrt@ saturatef""",
    "ff>f": "fadd@ fdiv@ fmul@ fsub@ fast_fdividef fast_powf",
    "fff>f": "fmaf@",
    "d>d": "drcp@ dsqrt@",
    "dd>d": "dadd@ ddiv@ dmul@",
    "ddd>d": "fma@",
    "i>i": "abs brev clz ffs popc",
    "ii>i": "hadd max min mul24 mulhi rhadd uhadd umax umin umul24 umulhi urhadd",
    "iii>i": "byte_perm sad usad",
    "l>l": "brevll llabs",
    "ll>l": "llmax llmin mul64hi ullmax ullmin umul64hi",
    "l>i": "clzll ffsll popcll",
    "d>f": "double2float@",
    "d>i": "double2hiint double2loint double2int@ double2uint@ isfinited isinfd isnand signbitd",
    "d>l": "double2ll@ double2ull@ double_as_longlong",
    "f>h": "float2half_rn",
    "f>i": "finitef float2int@ float2uint@ float_as_int isinff isnanf signbitf",
    "f>l": "float2ll@ float2ull@",
    "h>f": "half2float",
    "i>f": "int2float@ uint2float@ int_as_float",
    "i>d": "int2double_rn uint2double_rn",
    "ii>d": "hiloint2double",
    "l>f": "ll2float@ ull2float@",
    "l>d": "ll2double@ ull2double@ longlong_as_double",
}
_WITH_TWO_RESULTS = {
    "sincos": ("sin", "cos"),
    "sincosf": ("sinf", "cosf"),
    "sincospi": ("sinpi", "cospi"),
    "sincospif": ("sinpif", "cospif"),
    "fast_sincosf": ("fast_sinf", "fast_cosf"),
    "remquo": ("remainder", "remquo_quotient"),
    "remquof": ("remainderf", "remquof_quotient"),
}
_PARTS = {"remquo_quotient": "dd>i", "remquof_quotient": "ff>i"}
_SPLITS = {
    "frexp": split_exponent(types.float64),
    "frexpf": split_exponent(types.float32),
    "modf": split_fraction(types.float64),
    "modff": split_fraction(types.float32),
}


def _spelled_out() -> Iterator[tuple[str, str]]:
    for letters, names in _IN_BOTH_PRECISIONS.items():
        for name in names.split():
            yield name, letters
            yield f"{name}f", letters.replace("d", "f")
    for letters, names in _OTHERS.items():
        for name in names.split():
            yield from ((name.replace("@", f"_r{mode}"), letters) for mode in "nzud")


def _single(name: str, letters: str) -> TypedForm:
    parameters, result = letters.split(">")

    def call(context: Context, builder: Builder, *args: Value) -> Value:
        return call_libdevice(builder, name, context.get_value_type(_TYPES[result]), *args)

    emit: Emit = apply(name.removesuffix("f")) if name.removesuffix("f") in INSTRUCTIONS else call
    return TypedForm(_TYPES[result], tuple(_TYPES[letter] for letter in parameters), emit)


def _pair(first: TypedForm, second: TypedForm) -> TypedForm:
    result: NumbaType = types.BaseTuple.from_types([first.result, second.result])

    def emit(context: Context, builder: Builder, *args: Value) -> Value:
        return context.make_tuple(builder, result, [part.emit(context, builder, *args) for part in (first, second)])

    return TypedForm(result, first.parameters, emit)


def _cases() -> dict[str, TypedForm]:
    singles = {name: _single(name, letters) for name, letters in dict(_spelled_out()).items()}
    parts = singles | {name: _single(name, letters) for name, letters in _PARTS.items()}
    return singles | _SPLITS | {name: _pair(parts[a], parts[b]) for name, (a, b) in _WITH_TWO_RESULTS.items()}


CASES = _cases()
NAMES: dict[str, object] = {
    "libdevice": namespace("libdevice", (Primitive(f"libdevice.{name}", one_of([CASES[name]])) for name in CASES))
}
