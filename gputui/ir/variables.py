"""Announces each assignment to a variable that the debug information names, for the stepper."""

import re

from gputui.ir.debuginfo import DebugInfo
from gputui.ir.hints import NAME
from gputui.ir.syntax import name_of
from gputui.ir.text import ModuleText

FUNCTION = re.compile(r"^define .*?^\}", re.MULTILINE | re.DOTALL)
DECLARATION = re.compile(rf"#dbg_declare\(ptr ({NAME}), (!\d+),")
STORE = re.compile(rf"^\s*store (i8|i16|i32|i64|float|double) ([^,]+), ptr ({NAME}),.*?(, !dbg !\d+)?$", re.MULTILINE)
KINDS = {"DW_ATE_float": "f", "DW_ATE_boolean": "b", "DW_ATE_unsigned": "u", "DW_ATE_unsigned_char": "u"}


def with_assignments(text: str) -> str:
    debug, declarations = DebugInfo(ModuleText(text).nodes, lambda file: False), set()

    def kind_of(node: str) -> str | None:
        """None unless the type is a number's."""
        while (fields := debug.fields(node)).get("tag") in (
            "DW_TAG_typedef",
            "DW_TAG_const_type",
            "DW_TAG_volatile_type",
        ):
            node = fields.get("baseType", "")
        return KINDS.get(fields["encoding"], "i") if "encoding" in fields else None

    def announce_all(function: re.Match[str]) -> str:
        variables = {slot: debug.fields(node) for slot, node in DECLARATION.findall(function[0])}

        def announce(store: re.Match[str]) -> str:
            type_, value, slot, location = store.groups("")
            variable = variables.get(slot, {})
            if "name" not in variable or not (kind := kind_of(variable.get("type", ""))):
                return store[0]
            callee = f'@"gputui.variable.{kind}.{type_}.{name_of(variable["name"])}"'
            declarations.add(f"\ndeclare void {callee}({type_}) nounwind")
            return f"{store[0]}\n  call void {callee}({type_} {value}){location}"

        return STORE.sub(announce, function[0])

    return FUNCTION.sub(announce_all, text) + "".join(sorted(declarations))
