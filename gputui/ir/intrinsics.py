"""The external functions that a kernel may call, and the operation that each call becomes."""

from collections.abc import Iterator
from typing import NamedTuple

from gputui.ir.matrices import REARRANGEMENTS, as_instruction, products
from gputui.ir.operations import MATRIX_LANES, Atomic, Axis, Cost, Lanes, Modifier, Op, Routine, Shuffle, Variant, Vote


class Intrinsic(NamedTuple):
    op: Op
    variant: Variant | None = None
    modifiers: Modifier = Modifier.NONE


Rows = Iterator[tuple[str, Intrinsic]]

HINTS = frozenset(
    f"llvm.{name}"
    for name in [
        "lifetime",
        "assume",
        "dbg",
        "experimental.noalias",
        "invariant",
        "stacksave",
        "stackrestore",
        "is.constant",
    ]
) | {"gputui.exit"}
"""Calls that speak only to the optimiser. They are dropped, and their results are zero."""
LACKING = "gputui.lacking."
"""A front end calls this, followed by words for what it could not translate, so that only a launch is refused."""

REDUCTIONS = [Atomic[name] for name in ("ADD", "AND", "OR", "XOR", "MAX", "MIN", "UMAX", "UMIN")]
CALLS = {
    "llvm.nvvm.barrier.cta.sync": Intrinsic(Op.BARRIER),
    "llvm.nvvm.barrier.cta.red.popc": Intrinsic(Op.BARRIER_VOTE, Vote.COUNT),
    "llvm.nvvm.barrier.cta.red.and": Intrinsic(Op.BARRIER_VOTE, Vote.ALL),
    "llvm.nvvm.barrier.cta.red.or": Intrinsic(Op.BARRIER_VOTE, Vote.ANY),
    "gputui.grid_sync": Intrinsic(Op.GRID_BARRIER),
    "gputui.tile_sync": Intrinsic(Op.TILE_BARRIER),
    "gputui.named_barrier": Intrinsic(Op.NAMED_BARRIER),
    "gputui.child_barrier": Intrinsic(Op.CHILD_BARRIER),
    "gputui.device_call": Intrinsic(Op.DEVICE_CALL),
    "gputui.async_load": Intrinsic(Op.LOAD, modifiers=Modifier.ASYNC),
    "gputui.async_store": Intrinsic(Op.STORE, modifiers=Modifier.ASYNC),
    "gputui.bulk_copy": Intrinsic(Op.MEMMOVE, modifiers=Modifier.BULK),
    "gputui.async_commit": Intrinsic(Op.ASYNC_COMMIT),
    "gputui.async_wait": Intrinsic(Op.ASYNC_WAIT),
    **{
        f"gputui.{op.name.lower()}_rows.x{lanes.bit_count() // 8}": Intrinsic(op, modifiers=modifier)
        for op in (Op.LOAD, Op.STORE)
        for modifier, lanes in MATRIX_LANES.items()
    },
    **{f"gputui.rearrange.{each.name}": Intrinsic(Op.REARRANGE, each) for each in REARRANGEMENTS},
    **{f"gputui.wmma.{each.name}": Intrinsic(Op.MMA, each) for each in products()},
    **{f"gputui.mma.{each.name}": Intrinsic(Op.MMA, as_instruction(each)) for each in products()},
    **{f"gputui.reduce.{each}": Intrinsic(Op.REDUCE, each) for each in REDUCTIONS},
    "llvm.nvvm.bar.warp.sync": Intrinsic(Op.WARP_BARRIER),
    **{
        f"llvm.nvvm.shfl.sync.{mode}.{word}": Intrinsic(Op.SHUFFLE, mode) for mode in Shuffle for word in ("i32", "f32")
    },
    **{f"llvm.nvvm.vote.{vote}.sync": Intrinsic(Op.VOTE, vote) for vote in (Vote.ALL, Vote.ANY, Vote.UNI, Vote.BALLOT)},
    **{f"llvm.nvvm.match.{vote}.sync": Intrinsic(Op.MATCH, vote) for vote in (Vote.ALL, Vote.ANY)},
    "llvm.nvvm.activemask": Intrinsic(Op.ACTIVE_MASK),
    "llvm.nvvm.membar.cta": Intrinsic(Op.BLOCK_FENCE),
    **dict.fromkeys(("llvm.nvvm.membar.gl", "llvm.nvvm.membar.sys"), Intrinsic(Op.FENCE)),
    "llvm.nvvm.nanosleep": Intrinsic(Op.SLEEP),
    **dict.fromkeys(("llvm.memcpy", "llvm.memmove"), Intrinsic(Op.MEMMOVE)),
    "llvm.memset": Intrinsic(Op.MEMSET),
    **dict.fromkeys(("llvm.expect", "gputui.opaque"), Intrinsic(Op.COPY)),
    **dict.fromkeys(("llvm.fma", "llvm.fmuladd", "__nv_fma", "__nv_fmaf"), Intrinsic(Op.FMA)),
    **dict.fromkeys(("__nv_rsqrt", "__nv_rsqrtf"), Intrinsic(Op.RSQRT)),
    "llvm.ptrmask": Intrinsic(Op.AND),
    **{f"gputui.block_atomic.{each}": Intrinsic(Op.ATOMIC, each) for each in Atomic},
    "gputui.malloc": Intrinsic(Op.MALLOC),
    "gputui.free": Intrinsic(Op.FREE),
    "vprintf": Intrinsic(Op.PRINT),
    **dict.fromkeys(("llvm.trap", "gputui.trap"), Intrinsic(Op.TRAP)),
    "__assertfail": Intrinsic(Op.ASSERT_FAILED),
    "gputui.out_of_bounds": Intrinsic(Op.OUT_OF_BOUNDS),
    "gputui.variable": Intrinsic(Op.ASSIGNMENT),
}
_DIMENSIONS = {"tid": Op.THREAD_INDEX, "ctaid": Op.BLOCK_INDEX, "ntid": Op.BLOCK_SIZE, "nctaid": Op.GRID_SIZE}
SPECIAL_REGISTERS = {
    **{f"{name}.{axis}": Intrinsic(op, axis) for name, op in _DIMENSIONS.items() for axis in Axis},
    **{f"lanemask.{lanes}": Intrinsic(Op.LANE_MASK, lanes) for lanes in Lanes},
    **dict.fromkeys(("clock", "clock64"), Intrinsic(Op.CLOCK)),
    "globaltimer": Intrinsic(Op.GLOBAL_TIMER),
    "laneid": Intrinsic(Op.LANE_ID),
    "warpid": Intrinsic(Op.WARP_ID),
    "smid": Intrinsic(Op.SM_ID),
    "nsmid": Intrinsic(Op.SM_COUNT),
    "warpsize": Intrinsic(Op.WARP_SIZE),
    "dynamic_smem_size": Intrinsic(Op.DYNAMIC_SHARED),
}

LLVM_ROUTINES = {
    (Op.LLVM, Cost.FREE): "fabs canonicalize",
    (Op.LLVM, Cost.SQRT): "sqrt",
    (Op.LLVM, Cost.FLOOR): "floor ceil trunc rint nearbyint roundeven",
    (Op.LLVM, Cost.ROUND): "round",
    (Op.LLVM, Cost.COPYSIGN): "copysign",
    (Op.LLVM, Cost.MIN_MAX): "minnum maxnum minimum maximum minimumnum maximumnum",
    (Op.LLVM, Cost.CONVERSION): "ctpop bitreverse fptosi.sat fptoui.sat",
    (
        Op.LLVM,
        Cost.INTEGER_FUNCTION,
    ): "smin smax umin umax bswap fshl fshr scmp ucmp sadd.sat uadd.sat ssub.sat usub.sat",
    (Op.LLVM_WITH_CONSTANT, Cost.INTEGER_FUNCTION): "abs",
    (Op.LLVM_WITH_CONSTANT, Cost.CONVERSION): "ctlz cttz",
    (Op.LLVM_WITH_CONSTANT, Cost.FLOAT): "is.fpclass",
    (Op.LLVM_WITH_OVERFLOW, Cost.INTEGER_FUNCTION): "sadd.with.overflow uadd.with.overflow ssub.with.overflow "
    "usub.with.overflow smul.with.overflow umul.with.overflow",
}
"""Those that LLVM can compile for 32 lanes at once."""
C_MATH = {
    Cost.EXP: "exp exp10 expm1",
    Cost.EXP2: "exp2",
    Cost.LOG: "log log2 log10 log1p",
    Cost.SIN: "sin cos sinpi cospi",
    Cost.TAN: "tan",
    Cost.ATAN: "atan asin acos",
    Cost.ATAN2: "atan2",
    Cost.TANH: "tanh sinh cosh asinh acosh atanh cbrt rcbrt hypot rhypot",
    Cost.ERF: "erf",
    Cost.ERFC: "erfc erfinv erfcinv erfcx normcdf normcdfinv lgamma tgamma j0 j1 jn y0 y1 yn "
    "cyl_bessel_i0 cyl_bessel_i1",
    Cost.POW: "pow powi",
    Cost.FMOD: "fmod remainder",
    Cost.FLOOR: "nearbyint llrint logb ilogb",
    Cost.ROUND: "round llround nextafter",
    Cost.COPYSIGN: "ldexp scalbn fdim",
}
"""Libdevice has each as NAME for float64 and NAMEf for float32. LLVM has many as `llvm.NAME`."""
SAME_AS_LLVM = {name: name for name in ("fabs", "sqrt", "floor", "ceil", "trunc", "rint", "copysign")}
SAME_AS_LLVM |= {"fmin": "minnum", "fmax": "maxnum"}
FAST = "sinf cosf tanf tanhf expf exp10f logf log2f log10f powf fdividef"
OTHER_LIBDEVICE = {
    Cost.FREE: "float_as_int int_as_float double_as_longlong longlong_as_double",
    Cost.FLOAT: "fadd@ fsub@ fmul@ fmaf@ dadd@ dsub@ dmul@ fma@",
    Cost.DIVISION: "fdiv@ ddiv@ fdividef",
    Cost.RECIPROCAL: "frcp@ drcp@",
    Cost.SQRT: "fsqrt@ dsqrt@",
    Cost.RSQRT: "frsqrt_rn",
    Cost.FMOD: "remquo_quotient remquof_quotient",
    Cost.COPYSIGN: "saturatef isnand isnanf isinfd isinff isfinited finitef signbitd signbitf frexp_mantissa "
    "frexpf_mantissa frexp_exponent frexpf_exponent",
    Cost.CONVERSION: "float2int@ float2uint@ float2ll@ float2ull@ double2int@ double2uint@ double2ll@ double2ull@ "
    "int2float@ uint2float@ ll2float@ ull2float@ int2double@ uint2double@ ll2double@ ull2double@ double2float@ "
    "double2float_odd double2hiint double2loint hiloint2double float2half_rn half2float "
    "brev brevll clz clzll ffs ffsll popc popcll",
    Cost.INTEGER_FUNCTION: "abs llabs min max umin umax llmin llmax ullmin ullmax hadd rhadd uhadd urhadd sad usad "
    "mul24 umul24 mulhi umulhi mul64hi umul64hi byte_perm",
}
"""`@` stands for each rounding mode."""


def _libdevice(name: str, cost: Cost) -> Intrinsic:
    return Intrinsic(Op.LIBDEVICE, Routine(name, cost))


def _routines() -> Rows:
    llvm = {
        name: Intrinsic(op, Routine(name, cost))
        for (op, cost), names in LLVM_ROUTINES.items()
        for name in names.split()
    }
    yield from ((f"llvm.{name}", row) for name, row in llvm.items())
    yield from ((f"__nv_{name}{suffix}", llvm[twin]) for name, twin in SAME_AS_LLVM.items() for suffix in ("", "f"))
    yield from ((f"__nv_fast_{name}", _libdevice(f"fast_{name}", Cost.APPROXIMATE)) for name in FAST.split())
    for cost, names in C_MATH.items():
        for name in names.split():
            single, double = _libdevice(f"{name}f", cost), _libdevice(name, cost)
            yield from {f"__nv_{name}f": single, f"__nv_{name}": double}.items()
            if name not in llvm:
                yield from {f"llvm.{name}.f16": single, f"llvm.{name}.f32": single, f"llvm.{name}.f64": double}.items()
    for cost, names in OTHER_LIBDEVICE.items():
        spelt = {name.replace("@", f"_r{mode}") for name in names.split() for mode in "nzud"}
        yield from ((f"__nv_{name}", _libdevice(name, cost)) for name in spelt)


INTRINSICS = CALLS | dict(_routines())
INTRINSICS |= {
    f"{prefix}.sreg.{name}": row
    for name, row in SPECIAL_REGISTERS.items()
    for prefix in ("llvm.nvvm.read.ptx", "gputui")
}


def without_suffixes(callee: str) -> str | None:
    """The name under which a call is listed here. LLVM adds the types of an overload after it, each behind a dot."""
    while callee and callee not in INTRINSICS and callee not in HINTS:
        callee = callee.rpartition(".")[0]
    return callee or None
