"""One kernel, compiled for this computer, and what it would take of a GPU."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gputui.device.occupancy import round_up
from gputui.device.spec import Device
from gputui.executor import abi, traits
from gputui.executor.codegen.control import widen
from gputui.executor.dialect import Dialect
from gputui.executor.handovers import roles
from gputui.executor.layout import ArrayLayout
from gputui.executor.tiers import Tiers
from gputui.ir.code import Block, Location, Program, Register, bits_of
from gputui.ir.liveness import live_words
from gputui.ir.operations import CLOCKS, Op
from gputui.problem import Place
from gputui.profile.constants import WARP_SIZE, warps_in
from gputui.profile.profile import Dim3

SPARE_REGISTERS, FEWEST_REGISTERS = 10, 16
SURE_SHARE = 0.75
SQUEEZED = range(32, 42)
"""The compiler works hard to stay within 32 registers, which allow full occupancy."""


class LaunchConfig(NamedTuple):
    grid: Dim3
    block: Dim3
    dynamic_shared: int = 0


class Compilation(NamedTuple):
    dialect: Dialect
    debug_build: bool
    checking: bool
    max_registers: int
    stepping: bool


def place_of(location: Location | None) -> Place | None:
    return Place(*location) if location else None


class Kernel:
    def __init__(
        self,
        name: str,
        signature: str,
        program: Program,
        layout: ArrayLayout,
        addresses: dict[str, int],
        device: Device,
        options: Compilation,
    ) -> None:
        self.name = name
        self.module: object = None
        """Kernels from one source file share this, and are loaded together."""
        self.sibling: Callable[[str], Kernel] | None = None
        """Finds another of them by its symbol, for a launch from device code."""
        self.library = ""
        """Whose it is, if not the program's own."""
        self.device_functions = 0
        """How many of the program's own it calls."""
        self.signature = signature
        self.program = program
        self.layout = layout
        self.addresses = addresses
        self.static_shared = layout.static_shared
        self.local_bytes = layout.local_size
        self.max_threads = 0
        self.max_registers = options.max_registers
        self.dynamic_shared_opt_in = 0
        """The program may set these three limits; 0 means not set."""

        ops = {instruction.op for instruction in program.instructions()}
        self.dialect = options.dialect
        self.uses_heap = Op.MALLOC in ops or Op.FREE in ops
        self.syncs_grid = Op.GRID_BARRIER in ops
        self.launches_kernels = Op.DEVICE_CALL in ops
        self.waits_for_children = Op.CHILD_BARRIER in ops
        self.has_fence = Op.FENCE in ops
        self.reads_clock = not ops.isdisjoint(CLOCKS)
        self.spaces = traits.spaces(program)
        self.written_roots = traits.written_roots(program)
        self.combinable_roots = traits.combinable_roots(program, self.spaces)
        """The arrays that only atomics use, in a way that no order of theirs can change."""
        self.runs_in_order = not self.combinable_roots and traits.blocks_interact(program, self.spaces)
        self.is_repeatable = not any(op.spec.orders_blocks and op not in (Op.FENCE, Op.GRID_BARRIER) for op in ops)
        """Whether its results follow from its arguments and from memory alone."""
        self.uniform = traits.uniform_values(program, self.spaces)
        self.free_operands = traits.constant_operands(program, self.spaces)
        self._limits = device.limits
        self.is_optimised = not options.debug_build

        self.widened = widen(program, addresses, device, options.stepping, options.checking)
        self._live_words = {
            block: words for each in program.functions() for block, words in live_words(each, self._words_of).items()
        }
        polled = {each for reads in self.widened.frame.polling.values() for each in reads}
        self.roles = roles(program.kernel, polled)
        rows = [
            (*shape, traits.combines(access, self.spaces, self.uniform), self.roles.get(access, abi.Role.NO_ROLE))
            for access, *shape in self.widened.sites
        ]
        self.sites = np.array(rows, np.uint64).reshape(-1, abi.words(abi.Site))
        self.read_only_loads = traits.unaliased_loads(program)
        self.polling_sites = [number for number, site in enumerate(self.widened.sites) if site.instruction in polled]
        self.waits_on_clock = self.reads_clock and any(map(traits.waits_on_clock, self.widened.frame.polling))
        self.has_atomics = any(site.access == abi.Access.ATOMIC for site in self.widened.sites)
        self.tiers = Tiers(self.widened, self.spaces)

    def _words_of(self, register: Register) -> int:
        """Conditions have registers of their own, as do integers that all lanes share."""
        words = 0 if register.type == "i1" else (bits_of(register.type) + 31) // 32
        return words // 2 if register in self.uniform and register.type.startswith("i") else words

    def registers_in(self, block: Block) -> int:
        wanted = self._live_words[block] + SPARE_REGISTERS
        return min(wanted, SQUEEZED.start) if wanted in SQUEEZED else wanted

    @cached_property
    def wanted_registers(self) -> int:
        return max(FEWEST_REGISTERS, *map(self.registers_in, self._live_words))

    @property
    def registers(self) -> int:
        """An estimate: only NVIDIA's compiler knows."""
        wanted = self.wanted_registers
        return min(wanted, max(self.max_registers or wanted, FEWEST_REGISTERS), self._limits.registers_per_thread)

    @property
    def surely_needed_registers(self) -> int:
        """Below the estimate, lest a good launch be refused. 0 if the compiler was given a cap."""
        is_free = self.is_optimised and not (self.max_threads or self.max_registers)
        return min(round(self.wanted_registers * SURE_SHARE), self._limits.registers_per_thread) if is_free else 0

    def registers_for(self, threads: int) -> int:
        """Capped so that one block fits, since the estimate may be too high."""
        return min(self.registers, self.registers_allowed(threads))

    def registers_allowed(self, threads: int) -> int:
        limits = self._limits
        per_warp = limits.registers_per_sm // round_up(warps_in(threads), limits.warp_unit)
        return (per_warp - per_warp % limits.register_unit) // WARP_SIZE
