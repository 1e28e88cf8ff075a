"""The calls of docs/kernel-ir.md, as llvmlite instructions."""

from llvmlite import ir

from .target import Builder, Value

VOID = ir.VoidType()
I1, I8, I16, I32, I64 = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))
HALF, FLOAT, DOUBLE = ir.HalfType(), ir.FloatType(), ir.DoubleType()
POINTER = I8.as_pointer()
PURE = ("memory(none)", "nounwind", "willreturn", "speculatable")


def declare(module: ir.Module, name: str, kind: ir.FunctionType, attributes: tuple[str, ...] = ()) -> ir.Function:
    if name not in module.globals:
        # Past `add`, which rejects the attributes that are newer than llvmlite's list.
        set.update(ir.Function(module, kind, name).attributes, attributes)
    return module.globals[name]


def call(builder: Builder, name: str, result: ir.Type, *args: Value, attributes: tuple[str, ...] = ()) -> Value:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(declare(builder.module, name, kind, attributes), args)


def call_llvm(builder: Builder, name: str, *args: Value) -> Value:
    """An intrinsic such as `sqrt`, whose result has the type of its first argument."""
    return call(builder, f"llvm.{name}.{args[0].type.intrinsic_name}", args[0].type, *args)


def call_libdevice(builder: Builder, name: str, result: ir.Type, *args: Value) -> Value:
    return call(builder, f"__nv_{name}", result, *args, attributes=PURE)


def read_register(builder: Builder, name: str) -> Value:
    """Read a special register without telling the optimiser its range, which NVIDIA's compiler does not use here."""
    return call(builder, f"gputui.sreg.{name}", I32, attributes=PURE)


def hidden(builder: Builder, value: Value) -> Value:
    """`value`, of which the optimiser then knows nothing."""
    return call(builder, f"gputui.opaque.{value.type}", value.type, value, attributes=PURE)


def is_constant(builder: Builder, value: Value) -> Value:
    """Decided by the optimiser, once calls are inlined."""
    return call(builder, f"llvm.is.constant.{value.type}", I1, value)
