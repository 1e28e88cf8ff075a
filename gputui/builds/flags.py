"""Reads the command line of nvcc or of a host compiler. To add a flag, add a row to `NVCC` or `HOST`."""

import re
import shlex
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from gputui.builds.options import BuildOptions
from gputui.files.source import read_source
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

Goal = Literal["executable", "object", "library", "device link", "dependencies", "preprocessed", "version", "help"]
MOST_WORDS = 100_000
"""A file of options may name itself."""


@dataclass
class Request:
    goal: Goal = "executable"
    options: BuildOptions = field(default_factory=BuildOptions)
    inputs: list[tuple[str, str]] = field(default_factory=list)
    """Each path, with the language that `-x` gave it."""
    language: str = ""
    output: str = ""
    output_folder: str = ""
    libraries: list[str] = field(default_factory=list)
    library_folders: list[str] = field(default_factory=list)
    lists_dependencies: bool = False
    dependency_file: str = ""
    dependency_target: str = ""
    phony_headers: bool = False
    verbose: bool = False
    shows_resources: bool = False
    runs: bool = False
    run_arguments: str = ""
    unread: deque[str] = field(default_factory=deque)


Action = Callable[[Request, str], object]


class Flag(NamedTuple):
    pattern: str
    act: Action = lambda request, value: None
    takes_value: bool = False
    """After `=`, as the next word, or straight after a single letter. Otherwise the action is given the flag."""


def _set(name: str, fixed: object = None) -> Action:
    return lambda request, value: setattr(request, name, value if fixed is None else fixed)


def _option(name: str, convert: Callable[[str], Any] = lambda flag: True) -> Action:
    def act(request: Request, value: str) -> None:
        old, new = getattr(request.options, name), convert(value)
        request.options = replace(request.options, **{name: old + new if isinstance(old, tuple) else new})

    return act


def _both(*actions: Action) -> Action:
    return lambda request, value: [act(request, value) for act in actions]


def _one(value: str) -> tuple[str]:
    return (value,)


def _listed(value: str) -> tuple[str, ...]:
    return tuple(filter(None, value.split(",")))


def _is_on(value: str) -> bool:
    return _choose(value, "true", "false") == "true"


def _choose(value: str, *choices: str) -> str:
    if value not in choices:
        raise ValueError(value)
    return value


def _architectures(value: str) -> tuple[int, ...]:
    if not (numbers := re.findall(r"(?:sm|compute|lto)_(\d+)", value)):
        _choose(value, "native", "all", "all-major")
    return tuple(map(int, numbers))


def _from_file(request: Request, path: str) -> None:
    request.unread.extendleft(reversed(shlex.split(read_source(path.removeprefix("@")).text)))


def _for_host(request: Request, value: str) -> None:
    inner = read_flags(shlex.split(value.replace(",", " ")), HOST, Request(options=request.options))
    request.options = inner.options


def _for_ptxas(request: Request, value: str) -> None:
    request.shows_resources |= bool({"-v", "--verbose"} & set(re.split(r"[,\s]", value)))
    if cap := re.search(r"maxrregcount[=, ](\d+)", value):
        _option("max_registers", int)(request, cap[1])


def _lacking(what: str, advice: str) -> Action:
    def refuse(request: Request, flag: str) -> None:
        raise Refusal(Problem(Kind.NOT_SUPPORTED, f"Not supported: {flag}. gputui makes no {what}.", advice))

    return refuse


COMMON = (
    Flag("-c|--compile", _set("goal", "object")),
    Flag("-E|--preprocess", _set("goal", "preprocessed")),
    Flag("-MM?|--generate-(nonsystem-)?dependencies", _set("goal", "dependencies")),
    Flag("-MM?D|--generate-(nonsystem-)?dependencies-with-compile", _set("lists_dependencies", True)),
    Flag("-MP|--generate-dependency-targets", _set("phony_headers", True)),
    Flag("-MF|--dependency-output", _set("dependency_file"), True),
    Flag("-M[TQ]|--dependency-target-name", _set("dependency_target"), True),
    Flag("--?shared", _set("goal", "library")),
    Flag("--version|-V|-dumpversion", _set("goal", "version")),
    Flag("--help|-h", _set("goal", "help")),
    Flag("-v|--verbose", _set("verbose", True)),
    Flag("--?std", _option("standard", str), True),
    Flag("-include|--pre-include", _option("forced_includes", _one), True),
    Flag("-isystem|-iquote|-idirafter|--system-include", _option("include_folders", _one), True),
    Flag("-O([23]|fast)", _option("host_flags", lambda flag: ("-O2",))),
    Flag("-f?openmp(=.*)?", _option("openmp")),
    Flag("-m(arch=.*|avx.*|sse.*|fma|popcnt|bmi2?|f16c)", _option("host_flags", _one)),
    Flag("-f(no-)?(fast-math|exceptions|rtti|(un)?signed-char)", _option("host_flags", _one)),
    Flag("-Xlinker|--linker-options|-arch_errors_fatal|-isysroot|-install_name", takes_value=True),
    Flag(
        r"-O[01sgz]?|-g(gdb|dwarf-)?\d?|-pg|-w|-W.*|-pedantic.*|-ansi|-m64|-m(tune|macosx).*|-pthread|-pipe|-s|-rdynamic"
    ),
    Flag(
        r"-f(no-)?(PI[CE]|pi[ce]|permissive|strict-.*|omit-frame-pointer|unroll.*|inline.*|lto.*|common|wrapv|"
        r"stack-.*|visibility.*|diagnostics.*|color-.*|message-.*|max-errors.*|tree-.*|\w+-sections|builtin.*|"
        r"math-errno|fp-contract=.*|cf-protection.*|input-charset.*|exec-charset.*)|-static.*|-(no-)?pie|-stdlib=.*"
    ),
)
BY_LETTER = (
    Flag("-o|--output-file", _set("output"), True),
    Flag("-x|--x", _set("language"), True),
    Flag("-D|--define-macro", _option("defines", _one), True),
    Flag("-U|--undefine-macro", _option("undefines", _one), True),
    Flag("-I|--include-path", _option("include_folders", _listed), True),
    Flag("-L|--library-path", lambda request, value: request.library_folders.extend(_listed(value)), True),
    Flag("-l|--library", lambda request, value: request.libraries.extend(_listed(value)), True),
)
"""These come last, since `-lineinfo` names no library."""
HOST = (*COMMON, Flag("@.+", _from_file), Flag("-arch", takes_value=True), *BY_LETTER)
NVCC = (
    Flag("-dc|--device-c", _both(_set("goal", "object"), _option("relocatable"))),
    Flag("-dw|--device-w", _set("goal", "object")),
    Flag("-dlink|--device-link", _set("goal", "device link")),
    Flag("--?lib", _set("goal", "library")),
    Flag("--?run", _set("runs", True)),
    Flag("--?run-args", _set("run_arguments"), True),
    Flag("-odir|--output-directory", _set("output_folder"), True),
    Flag("-optf|--options-file", _from_file, True),
    Flag("-rdc|--relocatable-device-code", _option("relocatable", _is_on), True),
    Flag("-G|--device-debug", _option("device_debug")),
    Flag("--?use_fast_math|--use-fast-math", _option("fast_math")),
    Flag("--?fmad", _option("fuses_multiply_adds", _is_on), True),
    Flag("--?maxrregcount", _option("max_registers", int), True),
    Flag("-arch|--gpu-architecture|-gencode|--generate-code", _option("architectures", _architectures), True),
    Flag(
        "--?default-stream",
        _option("per_thread_stream", lambda value: _choose(value, "legacy", "null", "per-thread") == "per-thread"),
        True,
    ),
    Flag("-Xcompiler|--compiler-options", _for_host, True),
    Flag("-Xptxas|--ptxas-options", _for_ptxas, True),
    Flag("-res-usage|--resource-usage", _set("shows_resources", True)),
    Flag("--?(ptx|cubin|fatbin|cuda|optix-ir|S)", _lacking("PTX or machine code", "Try gputui prof --print-source.")),
    Flag(
        "-code|--gpu-code|-ccbin|--compiler-bindir|--?cudart|--?cudadevrt|--?keep-dir|-t|--threads|--?split-compile|-m|"
        "--machine|--optimize|-X(cudafe|fatbin|nvlink|archive)|--?diag-[a-z]+|--?Werror|--?(ftz|prec-div|prec-sqrt)",
        takes_value=True,
    ),
    Flag(
        "-lineinfo|--generate-line-info|--debug|--profile|--?keep|--?save-temps|-src-in-ptx|--source-in-ptx|--?link|"
        "--?(expt-)?extended-lambda|--?expt-relaxed-constexpr|--?forward-unknown-.*|--?allow-unsupported-compiler|"
        "--disable-warnings|--W.*|--?restrict|--?extra-device-vectorization|-dlto|--dlink-time-opt|--?use-local-env|"
        "--?no-compress|--?display-error-number|-use_fast_math=.*|--?static-global-template-stub=.*"
    ),
    *COMMON,
    *BY_LETTER,
)


def read_flags(words: Iterable[str], table: tuple[Flag, ...], request: Request | None = None) -> Request:
    request = request or Request()
    request.unread = deque(words)
    for _ in range(MOST_WORDS):
        if not request.unread:
            return request
        if not read_flag(word := request.unread.popleft(), table, request):
            if word.startswith("-") and word != "-":
                advice = "It might change the program's results, so it is not passed over. Leave it out if it does not."
                raise Refusal(Problem(Kind.BAD_OPTION, f"gputui's compilers do not know {word}.", advice))
            request.inputs.append((word, "" if request.language == "none" else request.language))
    raise Refusal(Problem(Kind.BAD_OPTION, "There are too many options.", "Look for a file of them that names itself."))


def read_flag(word: str, table: tuple[Flag, ...], request: Request) -> bool:
    """Whether the table knows it. Its value may be taken from `request.unread`."""
    name, equals, value = word.partition("=")
    for flag in table:
        if re.fullmatch(flag.pattern, word):
            if flag.takes_value and not request.unread:
                raise Refusal(Problem(Kind.BAD_OPTION, f"{word} needs a value.", "Put one after it."))
            return _act(flag, request, word, request.unread.popleft() if flag.takes_value else word)
        if flag.takes_value and equals and re.fullmatch(flag.pattern, name):
            return _act(flag, request, name, value)
    attached = next((flag for flag in table if flag in BY_LETTER and re.fullmatch(flag.pattern, word[:2])), None)
    return attached is not None and _act(attached, request, word[:2], word[2:])


def _act(flag: Flag, request: Request, name: str, value: str) -> bool:
    try:
        flag.act(request, value)
    except ValueError:
        raise Refusal(Problem(Kind.BAD_OPTION, f"{name} cannot be {value!r}.", "Check its spelling.")) from None
    return True
