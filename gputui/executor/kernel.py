"""Modules of IR, and the kernels compiled from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gputui.device.occupancy import WARP_SIZE, round_up, warps_in
from gputui.device.spec import Device
from gputui.executor import abi, traits
from gputui.executor.codegen.control import ENTRY, widen
from gputui.executor.codegen.intrinsics import CLOCK
from gputui.executor.jit import Library, host_machine, machine_code
from gputui.executor.layout import Layout
from gputui.executor.memory import FUNCTION_WINDOW, Allocation, Bytes, Memory
from gputui.ir.code import Block, Constant, Location, Program, Register, Symbol, Unsupported, Variable, bits_of, integer
from gputui.ir.flow import Loop
from gputui.ir.liveness import live_words
from gputui.ir.optimise import optimise
from gputui.ir.reader import ModuleText
from gputui.ir.rewrite import rewrite
from gputui.ir.syntax import encode
from gputui.ir.variables import with_assignments
from gputui.problem import Place, Problem, Refusal
from gputui.profile.value import Dim3

FRONT_ENDS = Path(__file__).parents[1] / "languages"
SPARE_REGISTERS, FEWEST_REGISTERS = 10, 16
SQUEEZED = range(32, 42)
"""The compiler works hard to stay within 32 registers, which allow full occupancy."""
LONGEST_OPTIMISED, LONGEST_REWRITTEN = 1500, 600
"""Lines of widened IR. Optimised code takes twice as long to make and runs a tight loop twice as fast.
The shortest kernels also have their IR rewritten, which keeps a loop's values in registers."""


class Shape(NamedTuple):
    grid: Dim3
    block: Dim3
    dynamic_shared: int = 0


class Compilation(NamedTuple):
    debug_build: bool
    unroll_at_run_time: bool
    max_registers: int
    stepping: bool


def place_of(location: Location | None) -> Place | None:
    return Place(*location) if location else None


@cache
def is_library(file: str) -> bool:
    """Whether lines of this file are ours or the compiler's rather than the user's."""
    path = Path(file)
    return path.is_relative_to(FRONT_ENDS) or "ziglang" in path.parts


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Unsupported as error:
        places = (Place(*error.location),) if error.location else ()
        advice = "Write this part in another way. The manual lists what gputui runs."
        raise Refusal(Problem("not-supported", f"Not supported: {error}.", advice, places)) from None


class Module:
    """Its device variables are shared by all its kernels, and are allocated when first needed."""

    def __init__(self, ir: str, device: Device, memory: Memory, options: Compilation) -> None:
        self._ir = with_assignments(ir) if options.stepping else ir
        self._device = device
        self._memory = memory
        self._options = options
        self._variables: dict[str, Allocation] = {}
        self._functions: dict[str, int] = {}

    def kernel(self, symbol: str, name: str, signature: str) -> "Kernel":
        options = self._options
        text = ModuleText(optimise(self._ir, symbol, options.debug_build, options.unroll_at_run_time), is_library)
        with _refusing():
            program = text.program(symbol)
            for function in program.functions():
                rewrite(function, program.variables, options.debug_build)
            layout = Layout(program)
            named = (operand for instruction in program.instructions() for operand in instruction.operands)
            used = dict.fromkeys([*(each.name for each in named if isinstance(each, Symbol)), *program.callees])
            addresses = {each: self._address(each, text) for each in used if each not in layout.addresses}
            return Kernel(name, signature, program, layout, addresses | layout.addresses, self._device, options)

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

    def reset_variables(self) -> None:
        for name, allocation in list(self._variables.items()):
            if variable := self._unoptimised.variable(name):
                allocation.data[:] = 0
                self._fill(allocation, variable, self._unoptimised)

    @cached_property
    def _unoptimised(self) -> ModuleText:
        return ModuleText(self._ir, is_library)

    def _address(self, name: str, text: ModuleText) -> int:
        if name not in self._variables and (variable := text.variable(name)):
            kind = "constant" if variable.space == "constant" else "variable"
            self._variables[name] = self._memory.allocate(variable.size, kind, name=name)
            self._fill(self._variables[name], variable, text)
        if name in self._variables:
            return self._variables[name].address
        return self._functions.setdefault(name, FUNCTION_WINDOW + 16 * len(self._functions))

    def _fill(self, allocation: Allocation, variable: Variable, text: ModuleText) -> None:
        for offset, value in variable.contents.items():
            if isinstance(value, Symbol):
                value = integer(self._address(value.name, text) + value.offset, value.type)
            data = encode(value) if isinstance(value, Constant) else value
            assert isinstance(data, bytes)
            allocation.data[offset : offset + len(data)] = np.frombuffer(data, np.uint8)


class Kernel:
    def __init__(
        self,
        name: str,
        signature: str,
        program: Program,
        layout: Layout,
        addresses: dict[str, int],
        device: Device,
        options: Compilation,
    ) -> None:
        self.name = name
        self.signature = signature
        self.program = program
        self.layout = layout
        self.addresses = addresses
        self.static_shared = layout.static_shared
        self.local_bytes = layout.local_size
        self.constant_bytes = sum(each.size for each in program.variables.values() if each.space == "constant")
        self.max_threads = 0
        self.max_registers = options.max_registers
        self.dynamic_shared_opt_in = 0
        """These three are the program's to set; 0 means not set."""

        callees = {instruction.detail for instruction in program.instructions()}
        self.syncs_grid = "gputui.grid_sync" in callees
        self.reads_clock = any(map(CLOCK.match, callees))
        self.spaces = traits.spaces(program)
        self.runs_in_order = traits.blocks_interact(program, self.spaces)
        self.uniform = traits.uniform_values(program, self.spaces)
        self.free_operands = traits.constant_operands(program, self.spaces)
        self._limits = device.limits

        self.widened = widen(program, addresses, device, options.stepping)
        self._live_words = {
            block: words for each in program.functions() for block, words in live_words(each, self._words_of).items()
        }
        rows = [
            (*site[1:], traits.combines(site.instruction, self.spaces, self.uniform)) for site in self.widened.sites
        ]
        self.sites = np.array(rows, np.uint64).reshape(-1, abi.words(abi.Site))
        self.has_atomics = any(site.access == abi.Access.ATOMIC for site in self.widened.sites)
        loops = any(isinstance(node, Loop) for node in self.widened.frame.nodes)
        lines = self.widened.ir.count("\n")
        machine = host_machine(speed=int(loops and lines < LONGEST_OPTIMISED))
        self._library = Library(machine_code(self.widened.ir, machine, optimise=loops and lines < LONGEST_REWRITTEN))
        self.sweep = self._library.address(ENTRY)

    def _words_of(self, register: Register) -> int:
        """Conditions have registers of their own, as do integers that all lanes share."""
        words = 0 if register.type == "i1" else (bits_of(register.type) + 31) // 32
        return words // 2 if register in self.uniform and register.type.startswith("i") else words

    def registers_in(self, block: Block) -> int:
        wanted = self._live_words[block] + SPARE_REGISTERS
        return min(wanted, SQUEEZED.start) if wanted in SQUEEZED else wanted

    @property
    def wanted_registers(self) -> int:
        return max(FEWEST_REGISTERS, *map(self.registers_in, self._live_words))

    @property
    def registers(self) -> int:
        """An estimate: only NVIDIA's compiler knows."""
        wanted = self.wanted_registers
        return min(wanted, max(self.max_registers or wanted, FEWEST_REGISTERS), self._limits.registers_per_thread)

    def registers_for(self, threads: int) -> int:
        """Capped so that one block fits, since an estimate must not be the reason that a launch fails."""
        limits = self._limits
        per_warp = limits.registers_per_sm // round_up(warps_in(threads), limits.warp_unit)
        return min(self.registers, (per_warp - per_warp % limits.register_unit) // WARP_SIZE)
