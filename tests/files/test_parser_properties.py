"""Each small parser of ours reads what it is meant to, and gives a value or a refusal for anything else.

The IR reader, stored files and notebooks have such tests beside their others.
"""

import re
from contextlib import suppress

import llvmlite.binding as llvm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gputui.builds import stored
from gputui.builds.flags import NVCC, read_flags
from gputui.builds.options import BuildOptions
from gputui.course.format.entry import C_TYPES, Entry
from gputui.course.grading.helpers import files_for
from gputui.course.grading.submissions import open_submission
from gputui.languages.cuda_c.ptx import without_ptx
from gputui.languages.cuda_c.ptx.body import INSTRUCTIONS
from gputui.languages.cuda_c.ptx.syntax import Statement, statements
from gputui.languages.cuda_c.toolchain.diagnostics import read_log
from gputui.languages.cuda_c.toolchain.repairs import code_of, repaired
from gputui.languages.python.cupy.kernels.signature import Signature
from gputui.problem import Refusal

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
NAMES = st.from_regex(r"[a-h][a-z0-9_]{0,5}_", fullmatch=True)
SPACES = st.sampled_from([" ", "\t", "\n", "  ", " /* ; */ ", " // ;\n"])
MODIFIERS = [
    "u32",
    "s32",
    "b32",
    "f32",
    "f64",
    "u64",
    "b64",
    "f16",
    "pred",
    "lo",
    "hi",
    "wide",
    "rn",
    "rzi",
    "eq",
    "lt",
    "global",
    "shared",
    "sync",
    "cc",
    "v2",
    "sat",
    "add",
]
OPERANDS = [
    "$0",
    "$1",
    "$2",
    "t",
    "p",
    "!p",
    "0",
    "-1",
    "1.5",
    "0f3F800000",
    "[$2]",
    "[$2+4]",
    "{$0,$1}",
    "$0|p",
    "t<2>",
    "t<x>",
    "%tid.x",
    "_",
    "L",
]
PTX = st.builds(
    Statement,
    st.sampled_from(sorted(INSTRUCTIONS)),
    st.lists(st.sampled_from(MODIFIERS), max_size=3).map(tuple),
    st.lists(st.sampled_from(OPERANDS), max_size=4).map(tuple),
    st.sampled_from(["", "", "p", "!p"]),
)


def soup(words, between=""):
    return st.lists(st.sampled_from(words), max_size=14).map(between.join)


def written(statement, space=" "):
    guard = f"@{statement.guard} " if statement.guard else ""
    return f"{guard}{statement.name}{space}{f',{space}'.join(statement.operands)};{space}"


def module_with(*texts):
    calls = (f'  %r{n} = call i32 asm "{text}", "=r,r,l"(i32 %a, i64 %b)\n' for n, text in enumerate(texts))
    return f"define i32 @f(i32 %a, i64 %b) {{\n{''.join(calls)}  ret i32 %r0\n}}\n"


@seeded
@given(st.lists(PTX, max_size=4), SPACES)
def test_ptx_is_read_however_it_is_spaced(meant, space):
    assert list(statements("{" + "".join(written(each, space) for each in meant) + "}")) == meant


@settings(seeded, max_examples=1000)
@given(PTX, soup([".reg ", ".b32 ", "t<2>", "t<x>", "t", ";", "{", "}", ","]))
def test_any_ptx_becomes_valid_ir(statement, declarations):
    ir = without_ptx(module_with(".reg .pred p; .reg .b32 t; " + written(statement), declarations))
    assert " asm " not in ir
    llvm.parse_assembly(ir).verify()


@pytest.mark.parametrize("text", [".reg .b32 t<2000000000>;", "add.u32 $0, $1, 1;" * 60_000], ids=["registers", "text"])
def test_too_much_ptx_is_refused(text):
    with pytest.raises(Refusal, match="inline PTX"):
        without_ptx(module_with(text))


@seeded
@given(st.permutations([("-o", "app"), ("-I", "inc"), ("-l", "m"), ("-c",), ("a b.cu",)]), st.sampled_from(["", "\0"]))
def test_flags_mean_the_same_in_any_order_joined_or_apart(flags, between):
    request = read_flags([word for flag in flags for word in between.join(flag).split("\0")], NVCC)
    assert (request.output, request.libraries, request.inputs) == ("app", ["m"], [("a b.cu", "")])
    assert (request.goal, request.options.include_folders) == ("object", ("inc",))


@seeded
@given(
    soup(
        [
            "-o",
            "-D",
            "-x",
            "-arch",
            "-gencode",
            "-Xptxas",
            "-Xcompiler",
            "-maxrregcount",
            "-std",
            "=",
            ",",
            "sm_",
            "90",
            "-1",
            "a.cu",
            "'",
            "\x00",
            "\x00",
            "\x00",
        ]
    )
)
def test_any_flags_are_read_or_refused(line):
    words = line.split("\0")
    with suppress(Refusal):
        assert {path for path, _ in read_flags(words, NVCC).inputs} <= set(words)


@seeded
@given(st.text(), st.integers(0, 400), st.binary(max_size=3))
def test_an_object_gives_back_its_unit_and_a_damaged_one_no_other(tmp_path_factory, text, at, junk):
    whole = stored.Object(stored.FORMAT, stored.Unit("a.cu", "/", "cuda", BuildOptions(), {"/a.cu": text}))
    line, path = stored.object_line(whole), tmp_path_factory.getbasetemp() / "property.o"
    path.write_bytes(junk + line)
    assert stored.read_objects(str(path)) == [whole]
    path.write_bytes(line[:at] + junk + line[at + 1 :])
    with suppress(Refusal):
        assert stored.read_objects(str(path)) in ([], [whole])


@seeded
@given(
    soup(["a.cu", ":", "12", " error: ", " note: ", " warning: ", "\n", "[-Wx]", "C:\\", "加", " "]),
    st.integers(1, 999),
)
def test_a_compilers_error_is_found_after_any_noise(noise, line):
    found = list(read_log(f"{noise}\nmy file.cu:{line}:3: error: it is wrong\n"))
    assert found[-1].message == "it is wrong"


@seeded
@given(
    soup(
        [
            "<< <",
            ">> >",
            "k",
            "main()",
            "{",
            "}",
            "\n",
            '"',
            "'",
            "//",
            "/*",
            "*/",
            "#pragma unroll",
            "%%cu",
            "__shared__ ",
            ";",
            "\\",
        ]
    )
)
def test_repairs_keep_every_line_in_its_place(text):
    assert len(code_of(text)) == len(text)
    assert repaired(text).count("\n") == text.count("\n")


@seeded
@given(st.dictionaries(NAMES, st.sampled_from(sorted(C_TYPES)), min_size=1), st.sampled_from([" ", "  ", "\t"]))
def test_parameter_lists_of_cupy_and_of_a_lesson_are_read(types, space):
    signature = Signature("k", f",{space}".join(f"raw{space}{dtype} {name}" for name, dtype in types.items()), "")
    entry = Entry(
        name="f", parameters=tuple(f"out {dtype} {name}" for name, dtype in types.items()), sizes=(1,), large=1
    )
    assert {each.name: each.type for each in signature.inputs} == types
    assert {each.name: each.dtype for each in entry.signature} == types


@settings(seeded, max_examples=40)
@given(
    st.sets(st.sampled_from("abcd")), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["utf-8-sig", "utf-16"])
)
def test_just_the_headers_that_a_submission_includes_go_with_it(tmp_path_factory, used, line_end, encoding):
    folder = tmp_path_factory.mktemp("student")
    (folder / "scan.cu").write_bytes("".join(f' # include "{name}.h"{line_end}' for name in used).encode(encoding))
    for name in "abcd":
        (folder / f"{name}.h").write_bytes(b"int x;")
    submission = open_submission(folder, ["scan"])
    names = files_for(submission.programs["scan"]["cuda"], submission)
    assert {re.sub(r"\.h$", "", name) for name in names} == {"scan.cu", *used}
