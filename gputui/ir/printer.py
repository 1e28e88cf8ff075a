"""Writes the kernel IR as text, for people to read."""

from gputui.ir.code import Constant, Function, Instruction, Register, Symbol, Value


def format_value(value: Value) -> str:
    if isinstance(value, Register):
        return f"{value.type} %{value.name}"
    if isinstance(value, Constant):
        return f"{value.type} {value.text}"
    return f"@{value.name}{value.offset:+}" if isinstance(value, Symbol) else f"{value.type} parameters[{value.offset}]"


def format_instruction(instruction: Instruction) -> str:
    results = ", ".join(map(format_value, instruction.results))
    words = (instruction.op, instruction.variant, *instruction.modifiers)
    operation = ".".join(str(word.name).lower() for word in words if word is not None)
    arguments = ", ".join([*map(format_value, instruction.operands), *instruction.labels])
    line = f"  ; line {instruction.location.line}" if instruction.location else ""
    return f"{results} = {operation} {arguments}".removeprefix(" = ").rstrip() + line


def format_function(function: Function) -> str:
    lines = [f"{function.name}({', '.join(map(format_value, function.parameters))})"]
    for block in function.blocks:
        lines += [f"{block.label}:", *(f"  {format_instruction(each)}" for each in block.instructions)]
    return "\n".join(lines)
