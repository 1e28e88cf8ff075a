"""A module of IR: its device variables, and the making of its kernels."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property

import numpy as np

from gputui.device.spec import Device
from gputui.executor.admission import admit_program, admit_text
from gputui.executor.code_cache import cached
from gputui.executor.kernel import Compilation, Kernel
from gputui.executor.layout import ArrayLayout
from gputui.executor.memory import FUNCTION_WINDOW, Allocation, Bytes, Memory, MemoryKind
from gputui.folders import PACKAGE
from gputui.ir.code import Constant, Symbol, Unsupported, Variable, integer
from gputui.ir.debuginfo import DebugInfo
from gputui.ir.optimise import optimise
from gputui.ir.reader import Reader
from gputui.ir.rewrite import rewrite
from gputui.ir.syntax import encode
from gputui.ir.text import ModuleText
from gputui.ir.variables import with_assignments
from gputui.ir.verifier import verify
from gputui.kinds import Kind
from gputui.ownership import is_toolchain
from gputui.problem import Place, Problem, Refusal

RAW = "surrogateescape"


@cache
def _optimiser() -> list[bytes]:
    """What it makes depends on our code too."""
    return [hashlib.sha256(file.read_bytes()).digest() for file in sorted((PACKAGE / "ir").glob("*.py"))]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Unsupported as error:
        places = (Place(*error.location),) if error.location else ()
        advice = "Write this part in another way. The manual lists what gputui runs."
        raise Refusal(Problem(Kind.NOT_SUPPORTED, f"Not supported: {error}.", advice, places)) from None


class Module:
    """Its device variables are shared by all its kernels, and are allocated when first needed."""

    def __init__(self, ir: str, device: Device, memory: Memory, options: Compilation) -> None:
        self._text = ModuleText(with_assignments(ir) if options.stepping else ir)
        self._device = device
        self._memory = memory
        self._options = options
        self._variables: dict[str, Allocation] = {}
        self._functions: dict[str, int] = {}

    def kernel(self, symbol: str, name: str, signature: str) -> Kernel:
        options = self._options
        dialect = options.dialect
        keep_branches = not (options.checking or options.stepping or dialect.copies_loop_tests)  # For a profile of -G.
        admit_text(self._text, symbol, name)
        how = self._text.slice(symbol), symbol, options.debug_build, dialect.unrolls_at_run_time, keep_branches
        optimised = cached(lambda: optimise(*how).encode(errors=RAW), *how, _optimiser()).decode(errors=RAW)
        reader = Reader(ModuleText(optimised), is_toolchain)
        with _refusing():
            program = reader.program(symbol)
            for function in program.functions():
                rewrite(function, program.variables, options.debug_build)
                verify(function)
            admit_program(program, name, self._device)
            layout = ArrayLayout(program)
            named = (operand for instruction in program.instructions() for operand in instruction.operands)
            used = dict.fromkeys([*(each.name for each in named if isinstance(each, Symbol)), *program.callees])
            addresses = {each: self._address(each, reader) for each in used if each not in layout.addresses}
            kernel = Kernel(name, signature, program, layout, addresses | layout.addresses, self._device, options)
        kernel.module = self
        kernel.device_functions = max(0, len(self._debug_info.users_functions(how[0])) - 1)
        return kernel

    def variable(self, name: str) -> Allocation:
        with _refusing():
            self._address(name, self._unoptimised)
        return self._variables[name]

    def place_variable(self, name: str, home: Bytes) -> None:
        """Keeps a managed variable in memory that the host has. Call it before any kernel is compiled."""
        first = self.variable(name)
        home[:] = first.data
        self._memory.free(first)
        self._variables[name] = self._memory.adopt(home, "managed", name=name)

    def share_variable(self, name: str, allocation: Allocation) -> None:
        """Another GPU's copy of the module has placed it."""
        self._variables[name] = allocation

    def reset_variables(self) -> None:
        for name, allocation in list(self._variables.items()):
            if variable := self._unoptimised.variable(name):
                allocation.data[:] = 0
                allocation.writes += 1
                self._fill(allocation, variable, self._unoptimised)

    @cached_property
    def _debug_info(self) -> DebugInfo:
        return DebugInfo(self._text.nodes, is_toolchain)

    @cached_property
    def _unoptimised(self) -> Reader:
        return Reader(self._text, is_toolchain)

    def _address(self, name: str, reader: Reader) -> int:
        if name not in self._variables and (variable := reader.variable(name)):
            kind: MemoryKind = "constant" if variable.space == "constant" else "variable"
            self._variables[name] = self._memory.allocate(variable.size, kind, name=name)
            self._fill(self._variables[name], variable, reader)
        if name in self._variables:
            return self._variables[name].address
        return self._functions.setdefault(name, FUNCTION_WINDOW + 16 * len(self._functions))

    def _fill(self, allocation: Allocation, variable: Variable, reader: Reader) -> None:
        for offset, value in variable.contents.items():
            if isinstance(value, Symbol):
                value = integer(self._address(value.name, reader) + value.offset, value.type)
            data = encode(value) if isinstance(value, Constant) else value
            assert isinstance(data, bytes)
            allocation.data[offset : offset + len(data)] = np.frombuffer(data, np.uint8)
