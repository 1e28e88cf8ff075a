"""Refuses a kernel that NVIDIA's compiler would refuse, or that is too long to compile here."""

from gputui import limits
from gputui.device.spec import Device
from gputui.executor.kernel import place_of
from gputui.ir.code import Program
from gputui.ir.text import ModuleText
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

PARAMETER_BYTES = 32_764
TOO_LONG = "Use loops in place of repeated calls or unrolling, or split the kernel."


def admit_text(text: ModuleText, symbol: str, name: str) -> None:
    """Comes before inlining, which can double a kernel at each level of calls."""
    if (size := text.inlined_size(symbol)) > limits.UNOPTIMISED_INSTRUCTIONS:
        limit = f"gputui's limit is {limits.UNOPTIMISED_INSTRUCTIONS:,}"
        message = f"With its calls inlined, {name} has {size:,} instructions before optimisation, and {limit}."
        raise Refusal(Problem(Kind.KERNEL_TOO_LARGE, message, TOO_LONG))


def admit_program(program: Program, name: str, device: Device) -> None:
    instructions = sum(1 for _ in program.instructions())
    in_memory = "Keep the data in global memory, and pass the kernel a pointer or a device array."
    demands = (
        ("instructions once its calls are inlined", instructions, "gputui", limits.KERNEL_INSTRUCTIONS, TOO_LONG),
        ("bytes of constant memory", program.constant_bytes, "CUDA", device.limits.constant, in_memory),
        ("bytes of parameters", program.parameter_bytes, "CUDA", PARAMETER_BYTES, in_memory),
    )
    for what, amount, whose, limit, advice in demands:
        if amount > limit:
            message = f"{name} needs {amount:,} {what}, and {whose}'s limit is {limit:,}."
            first = next(filter(None, (place_of(each.location) for each in program.kernel.instructions())), None)
            raise Refusal(Problem(Kind.KERNEL_TOO_LARGE, message, advice, (first,) if first else ()))
