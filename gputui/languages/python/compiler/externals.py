"""What Numba's lowering calls outside its module, on a CPU: the C library and Numba's own C helpers."""

from llvmlite import ir
from numba.core import cgutils

from .instructions import FLOAT, I64, PURE, declare
from .refusals import misuse

_LIBM = (
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh atan2 exp exp2 expm1 log log2 log10 log1p pow cbrt "
    "hypot erf erfc lgamma tgamma fmod ldexp nextafter"
)
_SPELLINGS = ("{}", "{}f", "numba_{}", "numba_{}f", "llvm.{}.f32", "llvm.{}.f64")
_LIBM_CALLS = {spelling.format(name): name for name in _LIBM.split() for spelling in _SPELLINGS}
_SQUARE_ROOTS = {"sqrt": "llvm.sqrt.f64", "sqrtf": "llvm.sqrt.f32"}
_HOST_RANDOM = {f"numba_get_{source}_random_state" for source in ("py", "np", "internal")}


def bind_to_device(module: ir.Module) -> None:
    replacements = {}
    for function in list(module.functions):
        if function.is_declaration and (replacement := _device_version(module, function)):
            replacements[function] = replacement
    for old, new in replacements.items():
        ir.replace_all_calls(module, old, new)
        del module.globals[old.name]


def _device_version(module: ir.Module, function: ir.Function) -> ir.Function | None:
    if function.name in _HOST_RANDOM:
        raise misuse(
            "A kernel cannot use the random numbers of Python or NumPy.",
            "Use numba.cuda.random: create_xoroshiro128p_states on the host, xoroshiro128p_uniform_float32 here.",
        )
    if function.name == "numba_attempt_nocopy_reshape":
        _define_reshape(function)
    elif function.name in _SQUARE_ROOTS:
        return declare(module, _SQUARE_ROOTS[function.name], function.function_type)
    elif name := _LIBM_CALLS.get(function.name):
        suffix = "f" if function.function_type.return_type == FLOAT else ""
        return declare(module, f"__nv_{name}{suffix}", function.function_type, PURE)
    return None


def _define_reshape(function: ir.Function) -> None:
    """Fill in the new strides. Only contiguous arrays get here, and one in Fortran order would need a copy."""
    rank, _, strides, new_rank, new_shape, new_strides, item_size, _ = function.args
    function.linkage = "linkonce_odr"
    builder = ir.IRBuilder(function.append_basic_block("entry"))
    step = cgutils.alloca_once_value(builder, item_size)
    with cgutils.for_range(builder, new_rank) as loop:
        axis = builder.sub(builder.sub(new_rank, I64(1)), loop.index)
        builder.store(builder.load(step), builder.gep(new_strides, [axis]))
        builder.store(builder.mul(builder.load(step), builder.load(builder.gep(new_shape, [axis]))), step)
    with builder.if_then(builder.icmp_signed("<", rank, I64(2))):
        builder.ret(function.function_type.return_type(1))
    last_stride = builder.load(builder.gep(strides, [builder.sub(rank, I64(1))]))
    builder.ret(builder.zext(builder.icmp_signed("==", last_stride, item_size), function.function_type.return_type))
