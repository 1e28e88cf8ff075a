"""Notes on what a program uses that its device lacked. It runs all the same, so that devices can be compared."""

from collections.abc import Iterator

from gputui.device import features
from gputui.device.features import FEATURES, Feature, dotted
from gputui.device.spec import Device
from gputui.executor.kernel import Kernel, place_of
from gputui.ir.code import Instruction, bits_of
from gputui.ir.matrices import Product
from gputui.ir.operations import MATRIX_LANES, Atomic, Modifier, Op
from gputui.kinds import Kind
from gputui.problem import Place, Problem, Refusal

FLOAT_ATOMICS = {"float": features.FLOAT32_ATOMICS, "double": features.FLOAT64_ATOMICS}
FLOAT_TYPES = {"half": features.FLOAT16, "double": features.FLOAT64}
ARITHMETIC = (Op.FADD, Op.FSUB, Op.FMUL, Op.FDIV, Op.FREM, Op.FMA, Op.FCMP, Op.RSQRT, Op.LLVM, Op.LIBDEVICE)


def kernel_notes(device: Device, kernel: Kernel) -> list[Problem]:
    """One for each lacking feature, with the lines that use it."""
    lacking = {feature for feature in FEATURES if not device.has(feature)}
    uses: dict[Feature, set[Place | None]] = {}
    for instruction in kernel.program.instructions() if lacking else ():
        if feature := next(filter(lacking.__contains__, _needs(instruction, kernel)), None):
            uses.setdefault(feature, set()).add(place_of(instruction.location))
    return [lack_note(device, feature, *sorted(filter(None, places))[:3]) for feature, places in uses.items()]


def lack_note(device: Device, feature: Feature, *places: Place | None) -> Problem:
    """Raises instead, if the feature is one that cannot be done without."""
    lines, since = tuple(filter(None, places)), dotted(feature.since)
    message = (
        f"The {device.name} has no {feature.name}: that needs compute capability {since}, "
        f"and it has {dotted(device.compute_capability)}."
    )
    if feature.is_required:
        raise Refusal(
            Problem(Kind.NOT_ON_THIS_DEVICE, message, f"{feature.instead} Or choose a newer --device.", lines)
        )
    message += " gputui runs this anyway, which the real device would not."
    return Problem(Kind.NOT_ON_THIS_DEVICE, message, feature.instead, lines, "note")


def _needs(instruction: Instruction, kernel: Kernel) -> Iterator[Feature]:
    """The most basic first."""
    if instruction.op.spec.needs:
        yield instruction.op.spec.needs
    if isinstance(instruction.variant, Product):
        yield instruction.variant.needs
    if instruction.modifiers in MATRIX_LANES:
        yield features.TURING_MATRICES
    if Modifier.ASYNC in instruction.modifiers:
        yield features.ASYNC_COPIES
    if instruction.op is Op.ATOMIC:
        scalar = instruction.operands[1].type
        if kernel.spaces[instruction] == "shared":
            yield features.SHARED_ATOMICS
        if instruction.variant in (Atomic.FADD, Atomic.FSUB) and scalar in FLOAT_ATOMICS:
            yield FLOAT_ATOMICS[scalar]
        if bits_of(scalar) == 64:
            yield features.WIDE_ATOMICS
    elif instruction.op in ARITHMETIC and not instruction.in_texture_unit:
        yield from (FLOAT_TYPES[each.type] for each in instruction.operands if each.type in FLOAT_TYPES)
