"""Ties one unit of the program's host code to the shim, by editing its assembly. No instruction is added.

- Calls that tell the time, free memory or end the process are led to the shim's functions.
- Static constructors are taken from the loader, to run later on the program's own thread.
- Each line's code gets a label, so that an address gives a line with no reader of ELF, Mach-O or PE.

What it finds is appended as the table `gputui_unit_N`, which units.py reads.
"""

import re
from pathlib import Path

from gputui.ownership import is_toolchain
from gputui.symbols import FILE_SCOPED

REDIRECTED = {
    "exit": "exit",
    "_exit": "quick_exit",
    "_Exit": "quick_exit",
    "quick_exit": "quick_exit",
    "atexit": "atexit",
    "__cxa_atexit": "cxa_atexit",
    "free": "free",
    "_ZdaPv": "free",  # delete[]
    "system": "system",
    "clock": "clock",
    "time": "time",
    "_time64": "time",
    "gettimeofday": "gettimeofday",
    "clock_gettime": "clock_gettime",
    "clock_gettime64": "clock_gettime",
    "omp_get_wtime": "omp_get_wtime",
    "ftime": "ftime",
    "_ftime64": "ftime",
    "timespec_get": "timespec_get",
    "_timespec64_get": "timespec_get",
    "_ZNSt3__16chrono12steady_clock3nowEv": "steady_clock_now",
    "_ZNSt3__16chrono12system_clock3nowEv": "system_clock_now",
    "QueryPerformanceCounter": "QueryPerformanceCounter",
    "QueryPerformanceFrequency": "QueryPerformanceFrequency",
    "GetTickCount": "GetTickCount",
    "GetTickCount64": "GetTickCount64",
    "timeGetTime": "GetTickCount",
}

LABEL = re.compile(r"^(?:\t\.comm\t)?([\w.$]+)[:,]", re.MULTILINE)
SECTION = re.compile(r"\s+\.(section|text|data|bss)\b")
CONSTRUCTOR_SECTION = re.compile(r"\.init_array|__mod_init_func|\.ctors")
POINTER = re.compile(r"\s+\.(?:quad|xword)\s+(\S+)")
INSTRUCTION = re.compile(r"\t[a-z]")
FILE = re.compile(r'\s+\.file\s+(\d+)\s+(?:"((?:[^"\\]|\\.)*)"\s+)?"((?:[^"\\]|\\.)*)"')
LOCATION = re.compile(r"\s+\.loc\s+(\d+)\s+(\d+)")
INLINED_AT = re.compile(r"@\[ (.+?):(\d+)(?::\d+)?(?= )")
WEAK = re.compile(r"\s+\.(weak|weak_def\w+)\s|\s+\.section.*(,comdat|,discard)")
PRIVATE_STORAGE = re.compile(r"^\t\.local\t(\w+).*\n|^\s*\.(?:zerofill __DATA,__bss,|lcomm\t)(\w+),.*\n", re.MULTILINE)
LINKED_BINARY = re.compile(r"__cudaRegisterLinkedBinary\w+")
FUNCTION_END = re.compile(r"\.?Lfunc_end\d+:")


def prepare(assembly: str, unit: int, shares_variables: bool = False) -> str:
    """`assembly` is clang's, verbose and with line tables. Unit 0 must be linked first."""
    if shares_variables:
        assembly = _with_global_shadows(assembly)
    editor = _Editor(assembly, unit)
    for line in assembly.split("\n"):
        editor.take(line)
    return "\n".join([*editor.lines, *editor.table(), ""])


def _with_global_shadows(assembly: str) -> str:
    """clang keeps a device variable's host address to its own file, and another may declare it `extern`."""
    registered = set(re.findall(r'\.asciz\t"(\w+)"', assembly))

    def share(storage: re.Match[str]) -> str:
        symbol = storage[1] or storage[2]
        name = symbol if storage[1] or ".zerofill" not in storage[0] else symbol.removeprefix("_")
        if name not in registered or FILE_SCOPED.match(name):
            return storage[0]
        return f"\t.globl\t{symbol}\n" + ("" if storage[1] else storage[0])

    return PRIVATE_STORAGE.sub(share, assembly)


def _unescaped(text: str) -> str:
    return text.encode(errors="surrogateescape").decode("unicode_escape").encode("latin-1").decode(errors="replace")


class _Editor:
    def __init__(self, assembly: str, unit: int) -> None:
        self.lines: list[str] = []
        self._unit = unit
        self._is_mach_o = "__TEXT," in assembly or ".subsections_via_symbols" in assembly
        self._is_coff = "@feat.00" in assembly
        self._prefix, self._private = ("_", "L") if self._is_mach_o else ("", ".L")
        self._defined = set(LABEL.findall(assembly))
        names = "|".join(name for name in REDIRECTED if self._prefix + name not in self._defined)
        self._redirected = re.compile(rf"(?<![\w.%])(__imp_)?{self._prefix}({names})(?![\w.$])")
        self._imported: set[str] = set()
        self._constructors: list[str] = []
        self._files: dict[str, str] = {}
        """The user's files, by their number in the assembly."""
        self._inlined_files: dict[str, str | None] = {}
        self._marks: list[tuple[str, int]] = []
        self._in_constructors = self._may_be_discarded = False

    def take(self, line: str) -> None:
        line = LINKED_BINARY.sub("__cudaRegisterLinkedBinary", line) if "RegisterLinked" in line else line
        if SECTION.match(line):
            self._in_constructors = bool(CONSTRUCTOR_SECTION.search(line))
        pointer = POINTER.match(line)
        if self._in_constructors and (pointer or SECTION.match(line) or ".p2align" in line):
            self._constructors += pointer.groups() if pointer else ()
            return
        self.lines.append(self._redirected.sub(self._redirect, line) if pointer or INSTRUCTION.match(line) else line)
        if location := LOCATION.match(line):
            self._locate(location[1], int(location[2]), line)
        elif FUNCTION_END.match(line):
            self._mark("", 0)
            self._may_be_discarded = False
        elif file := FILE.match(line):
            folder, name = _unescaped(file[2] or ""), _unescaped(file[3])
            if not is_toolchain(path := str(Path(folder, name))):
                self._files[file[1]] = path
        elif self._unit and WEAK.match(line):  # The linker keeps the first copy of an inline function.
            self._may_be_discarded = True

    def table(self) -> list[str]:
        """Words: `main`, the three counts, the constructors, the files' names, and (address, file, line) marks."""
        files = list(dict.fromkeys(file for file, _ in self._marks))
        name, main, private = f"{self._prefix}gputui_unit_{self._unit}", f"{self._prefix}main", self._private
        words = [main if main in self._defined else 0, len(self._constructors), len(files), len(self._marks)]
        words += [*self._constructors, *(f"{private}gputui_file{index}" for index in range(len(files)))]
        for index, (file, line) in enumerate(self._marks):
            words.append(f"{private}gputui_mark{index}, {files.index(file)}, {line}")
        table = ["\t.data", "\t.p2align 3", f"\t.globl {name}", f"{name}:", *(f"\t.quad {word}" for word in words)]
        for imported in sorted(self._imported):  # Windows calls a system function through a pointer.
            table += [f"{private}gputui_import_{imported}:", f"\t.quad gputui_{imported}"]
        for index, file in enumerate(files):
            table += [f"{private}gputui_file{index}:", f"\t.byte {', '.join(map(str, [*file.encode(), 0]))}"]
        if self._is_coff:
            table += ['\t.section .drectve,"yni"', f'\t.ascii " -export:{name},data"']
        return table

    def _redirect(self, match: re.Match[str]) -> str:
        target = REDIRECTED[match[2]]
        if match[1]:
            self._imported.add(target)
            return f"{self._private}gputui_import_{target}"
        return f"{self._prefix}gputui_{target}"

    def _locate(self, number: str, line: int, text: str) -> None:
        """Library code that was inlined belongs to the user's line that called it, which the comment names."""
        if number in self._files:
            if line:
                self._mark(self._files[number], line)
            return
        for file, caller in INLINED_AT.findall(text):
            if file not in self._inlined_files:
                self._inlined_files[file] = str(Path(file).absolute()) if not is_toolchain(file) else None
            if (path := self._inlined_files[file]) and int(caller):
                self._mark(path, int(caller))
                return

    def _mark(self, file: str, line: int) -> None:
        if not self._may_be_discarded and (file, line) != (self._marks[-1] if self._marks else ("", 0)):
            self.lines.append(f"{self._private}gputui_mark{len(self._marks)}:")
            self._marks.append((file, line))
