"""Retells what clang and the linker say, at the user's own lines."""

import os
import re

from gputui.kinds import Kind
from gputui.languages.cuda_c.toolchain import cccl, device_link, link, unsupported
from gputui.languages.cuda_c.toolchain.diagnostics import Diagnostic, read_log
from gputui.languages.cuda_c.toolchain.failures import broken
from gputui.languages.cuda_c.toolchain.pasted import pasted_characters, pasted_problem
from gputui.languages.cuda_c.toolchain.sources import Sources
from gputui.problem import Place, Problem
from gputui.symbols import bare_name, demangled

MOST_ERRORS = MOST_WARNINGS = 8
MISSING_HEADER = re.compile(r"'(.+)' file not found")
UNKNOWN_NAME = re.compile(r"(?:undeclared identifier|unknown type name|no template named) '(\w+)'")
DROPPED = re.compile(r"'(.+?)' is deprecated: gputui: (.*)")
DUPLICATE = re.compile(r"duplicate symbol(?: definition)?: (.+?)\s*$|named '(.+)': symbol multiply", re.MULTILINE)
TOO_FAR = re.compile(r"relocation .*out of range|larger than 4 GiB|exceeds maximum allowable size|[Oo]verflow")
ADVICE = {
    r"__host__ function.* (from|in) __(global|device)__": (
        "Device code can call only __device__ functions. Mark yours __device__, or __host__ __device__."
    ),
    r"call to 'cudaMalloc\w*'(?s:.*)to 'void \*\*'": "Pass the pointer's address: cudaMalloc(&pointer, bytes).",
    r"__device__ function.* (from|in) __host__": "Call it from a kernel, or mark it __host__ __device__.",
    r"__host__ variable": "Pass the value as an argument, or declare it __device__ or __constant__.",
    r"call to global function .* not configured": "Launch it: kernel<<<blocks, threads>>>(arguments)",
    r"kernel call to non-global function": "Declare it __global__ void.",
    r"must have void return type": "A kernel returns nothing. Have it write its result through a pointer.",
    r"variable.length array": "Give it a constant size. For shared memory, use extern __shared__ and size the launch.",
    r"with an rvalue of type 'void \*'|from incompatible type 'void \*'": "CUDA C is C++: cast it, (float *)malloc(n).",
    r"(identifier|type name) '_?(global|device|shared|constant|host|syncthreads)_?'": (
        "CUDA's keywords are written with double underscores: __global__, __shared__, __syncthreads()."
    ),
    r"cannot jump from this goto": "Declare the variables that it skips before the goto.",
    r"invalid operands to binary expression \('void \(": (
        "A launch has three brackets each side: kernel<<<blocks, threads>>>(arguments)"
    ),
    r"__(thread|block)Idx|__(block|grid)Dim|no viable overloaded operator\[\] for type '[^']*\*'": (
        "threadIdx and its kin hold three numbers. Add .x, .y or .z."
    ),
    r"call to 'cudaMemcpy'": "Write cudaMemcpy(destination, source, bytes, direction).",
    r"call to 'atomic(Max|Min)'(?s:.*)from '(float|double) \*'": (
        "CUDA has this atomic for integers only. Loop on atomicCAS, or reduce in shared memory."
    ),
    r"call to 'atomic\w+'": "An atomic takes an address and a value of the same type: atomicAdd(&a[i], 1).",
}


def compile_errors(logs: list[str], sources: Sources) -> list[Problem]:
    """The two sides of a program find mostly the same errors, and each is told once."""
    errors = [each for log in logs for each in read_log(log) if each.severity == "error"]
    pasted = pasted_characters(sources)
    error_lines = {_resolved(place) for error in errors for place in error.places}
    if any(_resolved(place) in error_lines for places in pasted.values() for place in places):
        return [pasted_problem(*each) for each in pasted.items()][: 2 * MOST_ERRORS]
    problems = {error.places: _explained(error) for error in reversed(errors)}  # A line's first error causes the rest.
    ordered = [problems[places] for places in dict.fromkeys(error.places for error in errors)]
    refusals = {problem.message: problem for problem in reversed(ordered) if problem.kind == Kind.NOT_SUPPORTED}
    return [*reversed(refusals.values())] or ordered[:MOST_ERRORS] or [broken("\n".join(logs))]


def remarks(logs: list[str], sources: Sources) -> list[Problem]:
    """Notes and warnings about a program that did compile."""
    found: dict[str, Problem] = {}
    for each in (each for log in logs for each in read_log(log) if each.places):
        if dropped := DROPPED.match(each.message):
            name = bare_name(dropped[1])
            message = f"Today's CUDA toolkit has dropped {name}. It runs here, but nvcc would refuse it."
            advice = dropped[2][:1].upper() + dropped[2][1:].rstrip(".") + "."
            found.setdefault(name, Problem(Kind.DROPPED_NAME, message, advice, each.places, "note"))
        elif each.own_place and each.option != "deprecated-declarations":
            problem = Problem(Kind.COMPILE_WARNING, _sentence(each.message), "", each.places, "warning")
            found.setdefault(f"{each.own_place}", problem)
    notes = list(found.values())[:MOST_WARNINGS]
    if places := Sources(unit for unit in sources.units if not unit.options.openmp).places(r"#[ \t]*pragma[ \t]+omp\b"):
        message = "OpenMP is ignored, as by nvcc without -Xcompiler -fopenmp: host code runs on one thread."
        notes.append(Problem(Kind.OPENMP_IGNORED, message, "", places, "note"))
    return notes


def link_errors(log: str, sources: Sources) -> list[Problem]:
    problems = [_undefined(symbol, sources) for symbol in dict.fromkeys(link.UNDEFINED.findall(log))]
    for symbol in (demangled("".join(found)) for found in DUPLICATE.findall(log)):
        advice = "Define it in one file only. A file that is #included must not be compiled as well."
        problems.append(Problem(Kind.LINK_ERROR, f"{symbol} is defined twice.", advice, _mention(symbol, sources)))
    if TOO_FAR.search(log):
        message = "The program's global and static arrays, with its __device__ ones, take more than the limit of 2 GB."
        advice = "Allocate the large ones with malloc or cudaMalloc."
        problems.append(Problem(Kind.TOO_LARGE, message, advice))
    return problems[:MOST_ERRORS] or [broken(log)]


def _undefined(symbol: str, sources: Sources) -> Problem:
    places = _mention(symbol, sources)
    if symbol == "main":
        return no_main(sources)
    symbol = symbol.replace("__device_stub__", "")
    if feature := unsupported.by_name(bare_name(symbol)):
        return unsupported.refusal_of(feature, places)
    advice = "If another file defines it, add that to the build: with gputui run, by --with FILE."
    if "(" in symbol and any(unit.language == "c" for unit in sources.units):
        advice += '\nA function from a .c file must be declared extern "C".'
    return Problem(Kind.LINK_ERROR, f"{symbol} is used but never defined.", advice, places)


def no_main(sources: Sources) -> Problem:
    advice = "Add int main(), or the file that has it: with gputui run, by --with main.cpp; nvcc -c needs none."
    return Problem(Kind.NO_MAIN, f"{sources.units[0].path} has no main function, so there is nothing to run.", advice)


def undefined_on_device(modules: list[str], sources: Sources) -> list[Problem]:
    """Refuses before the program starts what would otherwise stop it half way."""
    symbols = sorted({symbol for ir in modules for symbol in device_link.declared_in(ir)})
    declaration = r"\b__(?:device|constant)__\b[^;{{}}()=]*\b{}\b"
    names = ((symbol, bare_name(symbol)) for symbol in symbols if not symbol.startswith(("llvm.", "__nv_", "gputui.")))
    users = (symbol for symbol, name in names if name.isidentifier() and sources.places(declaration.format(name)))
    return [_undefined(demangled(symbol), sources) for symbol in users][:MOST_ERRORS]


def _mention(symbol: str, sources: Sources) -> tuple[Place, ...]:
    return sources.places(rf"\b{re.escape(bare_name(symbol).removeprefix('__device_stub__'))}\b")


def _explained(error: Diagnostic) -> Problem:
    story = "\n".join([error.message, *error.notes])
    header, name = MISSING_HEADER.match(error.message), UNKNOWN_NAME.search(error.message)
    feature = unsupported.by_header(header[1]) if header else unsupported.by_name(name[1]) if name else None
    if header and re.match(cccl.HEADERS, header[1]) and not cccl.folder():
        return cccl.missing(error.places)
    if feature:
        return unsupported.refusal_of(feature, error.places)
    if name and re.match(r"cuda[A-Z]", name[1]) and "did you mean" not in error.message:
        advice = "Check the spelling. gputui help cuda-c-runtime lists the calls that run."
        return Problem(Kind.COMPILE_ERROR, f"{name[1]} is not in gputui's CUDA runtime.", advice, error.places)
    if header:
        advice = "Put it beside the program, or name its folder: -I DIR. Capital letters count."
        return Problem(Kind.MISSING_HEADER, f"The header {header[1]} was not found.", advice, error.places)
    advice = next((advice for pattern, advice in ADVICE.items() if re.search(pattern, story)), "")
    reasons = (note.partition("not viable: ")[2] for note in error.notes)
    message = "\n".join(map(_sentence, [error.message, *list(dict.fromkeys(filter(None, reasons)))[:2]]))
    if error.places and not error.own_place:
        advice = advice or "The error arose in a library header that this line uses. Check its types, and your macros."
    return Problem(Kind.COMPILE_ERROR, message, advice, error.places)


def _resolved(place: Place) -> Place:
    return Place(os.path.abspath(place.file), place.line)


def _sentence(message: str) -> str:
    text = message.replace("std::__1::", "std::").replace("__device_stub__", "")
    return text[:1].upper() + text[1:] + ("" if text.endswith(("?", ".")) else ".")
