"""Finds the `asm` statements of a module, and puts calls in their place."""

import re
from collections.abc import Callable
from functools import partial

import llvmlite.binding as llvm

from gputui import limits
from gputui.files.reading import in_words
from gputui.ir.intrinsics import LACKING
from gputui.ir.syntax import name_of
from gputui.kinds import Kind
from gputui.languages.cuda_c.ptx import barriers, comparisons, floats, integers, matrices, memory, warps  # noqa: F401
from gputui.languages.cuda_c.ptx.body import CARRY, INSTRUCTIONS, Body, Value
from gputui.languages.cuda_c.ptx.syntax import (
    Lacking,
    Statement,
    bits_in,
    declared,
    is_scoped,
    number,
    statements,
    written_out_bytes,
)
from gputui.problem import Problem, Refusal

FUNCTION = re.compile(r"^(define .*\{\n(?:[^ \n].*:.*\n)?)((?:.*\n)*?\}$)", re.MULTILINE)
ASM = re.compile(
    r'\bcall (?:\w+ )*?(\w+|%\S+|\{[^}]*\}) asm ((?:\w+ )*)"([^"]*)", "([^"]*)"\((.*?)\)(?: #\d+)?(?=, !|$)', re.M
)
ARGUMENT = re.compile(
    r"(ptr|i\d+|half|float|double) (?:noundef |elementtype\(\S+\) )*((?:[^,(]|\((?:[^()]|\([^()]*\))*\))+)"
)
WIDTHS = {"c": 8, "h": 16, "r": 32, "f": 32, "l": 64, "d": 64, "n": 64, "i": 64}


def without_ptx(ir: str) -> str:
    if not (texts := {each[3] for each in ASM.finditer(ir)}):
        return ir
    if sum(map(written_out_bytes, texts)) > limits.PTX_BYTES:
        message = f"The program's inline PTX, with its registers written out, is over {in_words(limits.PTX_BYTES)}."
        raise Refusal(Problem(Kind.TOO_LARGE, message, "Declare fewer registers, or make a loop of what is repeated."))
    made, declarations = dict[tuple[object, ...], tuple[str, str]](), dict[str, str]()

    def in_function(function: re.Match[str]) -> str:
        texts = [name_of(f'"{each[3]}"') for each in ASM.finditer(function[2])]
        lasting = _lasting_registers(texts)
        locals_ = "".join(f"  {each.text} = alloca {each.type}\n" for each in lasting.values())
        return function[1] + locals_ + ASM.sub(partial(in_place_of, lasting), function[2])

    def in_place_of(lasting: dict[str, Value], asm: re.Match[str]) -> str:
        returns, flags, text, constraints, listed = asm.groups()
        arguments = [Value(*each) for each in ARGUMENT.findall(listed)]
        constants = tuple(each if number(each.text) is not None else each.type for each in arguments)
        if (key := (returns, flags, text, constraints, constants, *lasting)) not in made:
            name, ptx = f"@ptx.{len(made)}", name_of(f'"{text}"')
            for translate in (_translate, _reject):
                body = Body(declarations, "sideeffect" in flags)
                made[key] = name, _function(name, body, returns, ptx, constraints, arguments, lasting, translate)
                if _is_valid("\n".join([made[key][1], *declarations.values()])):
                    break
        passed = [*map(str, arguments), *(f"ptr {each.text}" for each in lasting.values())]
        return f"call {returns} {made[key][0]}({', '.join(passed)})"

    ir = FUNCTION.sub(lambda function: in_function(function) if " asm " in function[2] else function[0], ir)
    missing = (text for name, text in declarations.items() if f"@{name}(" not in ir)
    return "\n".join([ir, *(text for _, text in made.values()), *missing, ""])


def _lasting_registers(texts: list[str]) -> dict[str, Value]:
    """Those that one statement leaves for the next, which are the calling function's variables."""
    widths = {CARRY: 1} if any(re.search(r"\.cc\b|\b(add|sub|mad)c\b", text) for text in texts) else {}
    for text in texts if len(texts) > 1 else ():
        for each in () if is_scoped(text) else statements(text):
            widths |= dict.fromkeys(declared(each), bits_in(each.type)) if each.opcode == "reg" and each.types else {}
    return {name: Value(f"i{bits}", f"%ptx.lasting{number}") for number, (name, bits) in enumerate(widths.items())}


def _function(
    name: str,
    body: Body,
    returns: str,
    text: str,
    constraints: str,
    arguments: list[Value],
    lasting: dict[str, Value],
    translate: Callable[[Body, str, dict[str, Value]], None],
) -> str:
    """Operands are numbered with the outputs first. An input that is a number shares that output's register."""
    letters = [each.lstrip("=&*") for each in constraints.split(",") if each and not each.startswith("~")]
    outputs, constants = constraints.count("="), {}
    body.registers |= lasting
    for index, letter in enumerate(letters):
        body.declare(f"${index}", WIDTHS.get(letter, 64))
    for index, (letter, argument) in enumerate(zip(letters[outputs:], arguments, strict=False), outputs):
        body.write(f"${letter if letter.isdigit() else index}", Value(argument.type, f"%in{index}"), letter == "n")
        if letter in "nirl" and number(argument.text) is not None:
            constants[str(index)] = argument.text
    text = re.sub(r"\$\{?(\d+)(?::\w\})?", lambda operand: constants.get(operand[1], f"${operand[1]}"), text)
    translate(
        body,
        text.replace("${:uid}", "").replace("$$", "$").replace("$|", "|").replace("$(", "{").replace("$)", "}"),
        lasting,
    )

    types = re.findall(r"\w+", returns)[:outputs]
    results = [body.raw(f"${index}") for index in range(outputs)]
    results = [
        body.cast("inttoptr", each, "ptr") if type_ == "ptr" else body.convert(each, type_)
        for each, type_ in zip(results, types, strict=True)
    ]
    whole = results[0] if outputs == 1 else Value(returns, "poison" if outputs else "")
    for index, each in enumerate(results if outputs > 1 else ()):
        whole = body.let(returns, f"insertvalue {whole}, {each}, {index}")
    parameters = [f"{each.type} %in{index}" for index, each in enumerate(arguments, outputs)]
    parameters += [f"ptr {each.text}" for each in lasting.values()]
    header = f"define internal {returns} {name}({', '.join(parameters)}) alwaysinline convergent nounwind {{"
    return "\n".join([header, "entry:", *body.prologue, *body.lines, f"  ret {whole}", "}"])


def _translate(body: Body, text: str, lasting: dict[str, Value]) -> None:
    start = len(body.lines)
    for each in statements(text):
        try:
            if each.opcode == "reg":
                for name in set(declared(each)) - (set() if is_scoped(text) else lasting.keys()):
                    body.declare(name, bits_in(each.type))
            elif each.guard:
                body.when(body.read(each.guard, "pred"), partial(_carry_out, body, each))
            else:
                _carry_out(body, each)
        except (Lacking, LookupError, TypeError, ValueError):  # Also for too few operands, or an unknown register.
            del body.lines[start:]
            body.call(f"{LACKING}the PTX instruction {each.name}, or its operands", "void", attributes="nounwind")
            return


def _reject(body: Body, text: str, lasting: dict[str, Value]) -> None:
    """For PTX whose types do not suit its instructions, which ptxas would refuse."""
    names = ", ".join(dict.fromkeys(each.name for each in statements(text) if each.opcode not in ("", "reg")))
    body.call(f"{LACKING}the PTX instruction {names}, or its operands", "void", attributes="nounwind")


def _is_valid(ir: str) -> bool:
    try:
        llvm.parse_assembly(ir).verify()
    except RuntimeError:
        return False
    return True


def _carry_out(body: Body, statement: Statement) -> None:
    if not statement.opcode:
        body.label(f"label {statement.operands[0]}")
    elif statement.opcode == "bra":
        body.do(f'br label %"label {statement.operands[0]}"')
        body.lines.append(f"{body.name()}:")
    else:
        INSTRUCTIONS[statement.opcode](body, statement)
