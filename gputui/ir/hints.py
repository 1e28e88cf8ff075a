"""Edits a module's text so that LLVM knows what NVIDIA's compiler knows, and no more."""

import re
from functools import partial

NAME = r'%(?:"[^"]*"|[-\w.$]+)'
POINTER_PARAMETER = re.compile(rf"(?<=[(,])\s*ptr((?: (?!byval|addrspace)[a-z]+)*) ({NAME})(?=\s*[,)])")
DIVISION = re.compile(rf"^\s*({NAME}) = ([su](?:div|rem) (i32|i64) [^,]+), ({NAME})(.*)$", re.MULTILINE)
ENTRY_LABEL = re.compile(r"\s*(?:[-\w.$]+|\"[^\"]*\"):.*\n|")
SHORT_COPY = re.compile(r"@llvm\.memcpy\S*\(ptr align (\d+) (%[\w.]+), ptr align (\d+) (%[\w.]+), i64 (8|16),")


def with_aligned_vector_copies(text: str) -> str:
    """clang gives `*(float4*)&tile[i]` the alignment of a float, where nvcc trusts the cast."""

    def realign(function: str, copy: re.Match[str]) -> str:
        size, sides = int(copy[5]), ((int(copy[1]), copy[2]), (int(copy[3]), copy[4]))
        element = r" = getelementptr [^%,]*(?:float|double|half|i\d+)\]*,"
        if not all(align >= size or re.search(re.escape(name) + element, function) for align, name in sides):
            return copy[0]
        return re.sub(r"align \d+", f"align {size}", copy[0])

    functions = text.split("\ndefine ")
    return "\ndefine ".join(SHORT_COPY.sub(partial(realign, each), each) for each in functions)


def with_global_parameters(text: str, kernel: str) -> str:
    """A kernel's pointers lead to global memory, so a store to shared memory cannot change what they hold."""
    found = re.search(rf'(?ms)^define [^\n]*@"?{re.escape(kernel)}"?(\(.*?\{{\s*?\n)(.*?)^\}}', text)
    if not found or len(re.findall(rf'@"?{re.escape(kernel)}"?\(', text)) > 1:
        return text
    header, body = found[1], found[2]
    casts = ""
    for number, (_, name) in enumerate(POINTER_PARAMETER.findall(header)):
        body = re.sub(rf"{re.escape(name)}(?![-\w.$])", f"%generic.{number}", body)
        casts += f"%generic.{number} = addrspacecast ptr addrspace(1) {name} to ptr\n"
    header = POINTER_PARAMETER.sub(r"ptr addrspace(1)\1 \2", header)
    start = ENTRY_LABEL.match(body).end()  # type: ignore[union-attr]
    return text[: found.start(1)] + header + body[:start] + casts + body[start:] + text[found.end(2) :]


def with_hidden_divisors(text: str) -> str:
    """LLVM would see that `2 * stride` is a power of two, and turn a slow `%` into an `and`. Constants stay seen."""

    def hide(division: re.Match[str]) -> str:
        result, operation, type_, divisor, rest = division.groups()
        name = f"%divisor.{division.start()}"
        return (
            f"{name}.known = call i1 @llvm.is.constant.{type_}({type_} {divisor})\n"
            f"{name}.hidden = call {type_} @gputui.opaque.{type_}({type_} {divisor})\n"
            f"{name} = select i1 {name}.known, {type_} {divisor}, {type_} {name}.hidden\n"
            f"{result} = {operation}, {name}{rest}"
        )

    if "gputui.opaque" in text:
        return text
    promises = "memory(none) nounwind willreturn speculatable"
    declarations = (f"\ndeclare {type_} @gputui.opaque.{type_}({type_}) {promises}" for type_ in ("i32", "i64"))
    return DIVISION.sub(hide, text) + "".join(declarations)
