"""A worker's front end that builds a CUDA C file with a `main` of ours, which calls its entry.

That `main` follows the learner's text, so every line keeps its file and number. It asks for each call's arguments as
it runs, so one build serves all sizes and seeds.
"""

import ctypes
import os
import re

from msgspec.structs import replace

from gputui.course.driver.harness import TestHarness, entry_problem
from gputui.course.format.entry import C_TYPES, Entry
from gputui.files.source import Source
from gputui.kinds import Kind
from gputui.languages.cuda_c import program
from gputui.languages.cuda_c.host_api.binding import Address, shim_request
from gputui.languages.cuda_c.host_api.session import Session
from gputui.languages.cuda_c.toolchain import build
from gputui.languages.cuda_c.toolchain.repairs import code_of
from gputui.problem import Problem, Refusal
from gputui.runtime.runtime import Runtime

warm_up = program.warm_up

MAIN = re.compile(r"\bmain\s*\([^()]*\)\s*\{")
LAUNCH = "<<<dim3({}, {}, {}), dim3({}, {}, {}), {}>>>"
LAUNCH_WORDS = LAUNCH.count("{}")
DRIVER = """

#undef main
// With no lines of its own and nothing inlined, it never appears in a message.
__attribute__((nodebug, optnone)) int main() {{
    union {{ void *gputui_array; long long gputui_whole; double gputui_real; }} gputui_words[{words}];
    const gputui_word gputui_where = (gputui_word)gputui_words;
    while (gputui_call("lesson_begin", &gputui_where)) {{
        {call};
        gputui_call("lesson_returned", &gputui_where);
        if (cudaDeviceSynchronize()) return 1;
        gputui_call("lesson_collect", &gputui_where);
    }}
    return 0;
}}
"""


def run_program(source: Source, arguments: list[str], runtime: Runtime) -> int:
    harness = TestHarness(arguments[0], runtime)
    _serve(harness)
    plain = runtime.settings
    runtime.settings = replace(plain, build=replace(plain.build, defines=("main=gputui_learners_main",)))
    driven = _main_returning(source.text) + _driver(harness.entry)
    problems: list[Problem] = []
    try:
        build(source.path, driven, runtime.settings, problems.append, runtime.listener.progress)
    except Refusal as refusal:
        places = (place for problem in (*problems, refusal.problem) for place in problem.places)
        last_line, own = source.text.count("\n") + 1, os.path.abspath(source.path)
        if any(place.line > last_line and os.path.abspath(place.file) == own for place in places):
            runtime.settings = plain
            raise Refusal(_why_not_callable(source, harness.entry, runtime)) from None
        for problem in problems:
            runtime.report(problem)
        raise
    return program.run_program(Source(source.path, driven), [], runtime)


def _driver(entry: Entry) -> str:
    words = [f"gputui_words[{index}].gputui_" for index in range(LAUNCH_WORDS + len(entry.parameters))]
    launch = LAUNCH.format(*(f"{word}whole" for word in words)) if entry.kernel else ""
    arguments = (
        f"({C_TYPES[each.dtype]} *){word}array"
        if each.is_array
        else f"({C_TYPES[each.dtype]}){word}{'whole' if each.dtype == 'int32' else 'real'}"
        for each, word in zip(entry.signature, words[LAUNCH_WORDS:], strict=True)
    )
    return DRIVER.format(words=len(words), call=f"{entry.name}{launch}({', '.join(arguments)})")


def _serve(harness: TestHarness) -> None:
    @shim_request
    def lesson_begin(session: Session, where: Address) -> int:
        session.native.flush()
        if (call := harness.begin()) is None:
            return 0
        values = call.scalars | {name: buffer.address for name, buffer in harness.buffers.items()}
        words = (*call.grid, *call.block, call.shared, *(values[each.name] for each in harness.entry.signature))
        for index, word in enumerate(words):
            session.store(where + 8 * index, ctypes.c_int64(word) if isinstance(word, int) else ctypes.c_double(word))
        return 1

    @shim_request
    def lesson_returned(session: Session) -> None:
        harness.returned()

    @shim_request
    def lesson_collect(session: Session) -> None:
        harness.collect()


def _main_returning(source: str) -> str:
    """Only a function named `main` may leave out its `return 0`."""
    code, depth = code_of(source), 0
    main = MAIN.search(code)
    for brace in re.compile("[{}]").finditer(code, main.end() - 1) if main else ():
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return f"{source[: brace.start()]}return 0; {source[brace.start() :]}"
    return source


def _why_not_callable(source: Source, entry: Entry, runtime: Runtime) -> Problem:
    """The file is built alone, since a brace that it left open would also show as an error in the driver."""
    try:
        build(source.path, source.text, runtime.settings, runtime.report, runtime.listener.progress)
    except Refusal as refusal:
        if refusal.problem.kind != Kind.NO_MAIN:
            return refusal.problem
    named = re.search(rf"\b{entry.name}\s*\(", code_of(source.text))
    problem = entry_problem(entry, entry.declaration("cuda"), named is None)
    return replace(problem, places=(source.place_of(named.start()),) if named else ())
