"""Rewrites what nvcc or an old compiler takes and clang does not. Every line keeps its number."""

import re
from collections.abc import Callable, Iterator

Edit = tuple[int, int, str]
"""A span of the text, and what replaces it."""

NOT_CODE = re.compile(
    r"""//(?:\\\n|.)* | /\*[\s\S]*?(?:\*/|\Z) | \b(?:u8|[uUL])?R"([^\s()\\]{0,16})\([\s\S]*?\)\1"
    | "(?:\\[\s\S]|[^"\\\n])*" | '(?:\\.[0-9a-fA-F]*|[^'\\\n]{1,4})' | (?<=\u201c)[^\n"\u201c\u201d]+(?=\u201d)""",
    re.VERBOSE,
)
LAUNCH = re.compile(r"(\boperator\s*<<)|(<\s*<\s*<)[^;]{1,2000}?(>\s*>\s*>)(?=[\s\\]*\()")
MAIN_WITHOUT_INT = re.compile(r"(?:\b(void)\s+|(?:\A|[;}]|^[ \t]*#.*\n)\s*)(main)\s*\([^()]*\)\s*\{", re.MULTILINE)
STRAY_UNROLL = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+unroll\b.*$(?!\s*(?:for\b|while\b|do\b|#|[A-Z_]{2}))", re.M)
WINDOWS_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]*\\[^">\n]*)', re.MULTILINE)
WINDOWS_HEADER = re.compile(r"^[ \t]*#[ \t]*include[ \t]*<((?i:windows|conio)\.(?i:h))>", re.MULTILINE)
CELL_MAGIC = re.compile(r"\s*(%%(?:cu|cuda|writefile)\b.*)")
ASM = re.compile(r"\b(?:asm|__asm__|__asm)\s*(?:volatile|__volatile__)?\s*\(([\s\\]*):")
SHARED_OBJECT = re.compile(
    r"(?<=[;{}])\s*((?:static +)?__shared__ +((?:\w+::)*\w+)( *<[^;\n]*>)? +(\w+)((?: *\[[^\]\n]+\])*)) *;"
)


def code_of(text: str) -> str:
    """The text with its comments and literals blanked, so that offsets and lines still match."""
    return NOT_CODE.sub(lambda match: "\n".join(" " * len(line) for line in match[0].split("\n")), text)


def repaired(text: str) -> str:
    code = code_of(text)
    edits = sorted(edit for repair in REPAIRS for edit in repair(code, text))
    pieces, done = [], 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


def _spaced_brackets(code: str, text: str) -> Iterator[Edit]:
    """Visual Studio formats a launch as `<< <1, 10 >> >`."""
    for launch in LAUNCH.finditer(code):
        for group in () if launch[1] else (2, 3):
            bracket = launch[group][0]
            yield *launch.span(group), bracket * 3 + launch[group].replace(bracket, "")


def _main_without_int(code: str, text: str) -> Iterator[Edit]:
    """`void main()` and a bare `main()`."""
    for main in MAIN_WITHOUT_INT.finditer(code):
        yield (*main.span(1), "int") if main[1] else (*main.span(2), "int main")
        depth = 1
        for token in re.compile(r"[{}]|\breturn(?=\s*;)").finditer(code, main.end()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if not depth:
                break
            if token[0] == "return":
                yield *token.span(), "return 0"


def _stray_unroll(code: str, text: str) -> Iterator[Edit]:
    """nvcc ignores a `#pragma unroll` that no loop follows."""
    for pragma in STRAY_UNROLL.finditer(code):
        start = code.index("pragma", pragma.start())
        yield start, start + len("pragma"), "pragma ignored"


def _windows_includes(code: str, text: str) -> Iterator[Edit]:
    for include in WINDOWS_INCLUDE.finditer(text):
        yield *include.span(1), re.sub(r"\\+", "/", include[1])
    for include in WINDOWS_HEADER.finditer(text):
        yield *include.span(1), include[1].lower()


def _cell_magic(code: str, text: str) -> Iterator[Edit]:
    """A program copied from a notebook begins with a line such as `%%writefile add.cu`."""
    if magic := CELL_MAGIC.match(code):
        yield *magic.span(1), ""


def _single_percents(code: str, text: str) -> Iterator[Edit]:
    """nvcc takes `%laneid` in an `asm` with operands, where clang wants `%%laneid`."""
    for asm in ASM.finditer(code):
        for name in re.compile(r"(?<!%)%(?=[A-Za-z_]{2}|[a-z]\b)").finditer(text, *asm.span(1)):
            yield *name.span(), "%%"


def _constructed_shared(code: str, text: str) -> Iterator[Edit]:
    """nvcc skips the constructor of a __shared__ object. A union does the same, and the lambda keeps its name."""
    for shared in SHARED_OBJECT.finditer(code):
        _, kind, arguments, name, extents = shared.groups("")
        has_constructor = kind.startswith("cuda::") or re.search(
            rf"\b(?:struct|class)\s+{kind}\s*\{{(?:[^}}(]*=|[\s\S]*?\b{kind}\s*\()", code
        )
        if has_constructor and code.count("{", 0, shared.start(1)) > code.count("}", 0, shared.start(1)):
            storage = f"__shared__ __gputui::Unconstructed<{kind}{arguments}{extents}> {name}"
            yield *shared.span(1), f"auto& {name} = [&]() -> auto& {{ {storage}; return {name}.value; }}()"


def _device_shared(code: str, text: str) -> Iterator[Edit]:
    """Textbooks write `__device__ __shared__`, in either order, where `__device__` adds nothing."""
    for words in re.finditer(r"\b__device__(?=[ \t]+__shared__\b)|(?<=\b__shared__ )__device__\b", code):
        yield *words.span(), ""


REPAIRS: tuple[Callable[[str, str], Iterator[Edit]], ...] = (
    _spaced_brackets,
    _main_without_int,
    _stray_unroll,
    _windows_includes,
    _cell_magic,
    _single_percents,
    _constructed_shared,
    _device_shared,
)
