"""What the checker can tell about a kernel's accesses before it runs."""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

import numpy as np

from gputui.executor import abi
from gputui.executor.checker.flow import AccessFlow
from gputui.executor.kernel import Kernel, LaunchConfig
from gputui.ir.code import Constant, Instruction, Register, Value
from gputui.ir.operations import Atomic, Modifier, Op

MOST_PEERS = 1024
"""A record has ten bits to say which access made it."""


def block_bits_of(config: LaunchConfig) -> int:
    """Records number the threads with each block padded to a power of two."""
    return max(5, (prod(config.block) - 1).bit_length())


class Notes:
    def __init__(self, kernel: Kernel) -> None:
        self.flow = AccessFlow(kernel)
        self._definitions = self.flow.definitions
        self._used = {operand for each in kernel.program.instructions() for operand in each.operands}
        self._polled = {each for reads in kernel.widened.frame.polling.values() for each in reads if each.is_volatile}
        self._locks = self._lock_takers()

        sites = kernel.widened.sites
        bits = [sum(1 << trait for trait in self._traits(site.instruction)) for site in sites]
        is_few = sum(1 for site in sites if site.width) < MOST_PEERS
        keys = [
            (site.instruction if is_few else site.instruction.location, site.access, its_bits) if site.width else None
            for site, its_bits in zip(sites, bits, strict=True)
        ]
        firsts = {key: number for number, key in reversed(list(enumerate(keys))) if key}
        kept = sorted(firsts.values())[: MOST_PEERS - 1]
        self.peers: list[Instruction | None] = [*(sites[number].instruction for number in kept), None]
        """The accesses that records can name. In a huge kernel, one stands for all that are like it on its line."""
        self.peer_traits = np.array([*(bits[number] for number in kept), 0], np.uint64)
        peers = {keys[number]: peer for peer, number in enumerate(kept)}
        self.table = np.array(
            [(peers.get(key, len(kept)), each) for key, each in zip(keys, bits, strict=True)], np.uint64
        )

    def _traits(self, instruction: Instruction) -> Iterator[int]:
        op, volatile = instruction.op, instruction.is_volatile
        is_strong = volatile and Modifier.PAST_L1 in instruction.modifiers  # As PTX's ld.relaxed and cuda::atomic are.
        holds = {
            abi.Trait.IS_VOLATILE: volatile,
            abi.Trait.IS_SIGNAL: is_strong or (volatile and bool(self._polled)),
            abi.Trait.STORES_CONSTANT: op is Op.STORE and all(map(self._is_same_for_all, instruction.operands[1:])),
            abi.Trait.ACQUIRES: (volatile or op is Op.ATOMIC) and not self._used.isdisjoint(instruction.results),
            abi.Trait.EXCHANGES: instruction.variant is Atomic.XCHG,
            abi.Trait.READS_BLINDLY: op is Op.MEMMOVE
            or Modifier.MAY_BE_PADDING in instruction.modifiers
            or ((op is Op.LOAD or instruction.variant is Atomic.XCHG) and self._used.isdisjoint(instruction.results)),
            abi.Trait.UPDATES: volatile
            and not is_strong
            and any(each.is_volatile and each not in self._polled for each in self.flow.loads_behind(instruction)),
            abi.Trait.BLOCK_SCOPED: Modifier.BLOCK_SCOPED in instruction.modifiers,
            abi.Trait.IS_ASYNC: Modifier.ASYNC in instruction.modifiers,
            abi.Trait.TAKES_LOCK: instruction in self._locks,
        }
        return (trait for trait, held in holds.items() if held)

    def _lock_takers(self) -> set[Instruction]:
        """Stores of a constant to a word that the thread has waited on, and that it later sets to another."""
        flow, found = self.flow, set()
        constants = [each for each in flow.block_of if each.op is Op.STORE and isinstance(each.operands[1], Constant)]
        for poll in self._polled:
            stores = [each for each in constants if flow.same_address(poll, each)]
            for take, release in pairwise(stores):
                loops = flow.loops_around(take)
                if (
                    take.operands[1] != release.operands[1]
                    and flow.reaches(poll, take, loops)
                    and flow.reaches(take, release, loops)
                ):
                    found.add(take)
        return found

    def _is_same_for_all(self, value: Value, depth: int = 6) -> bool:
        """Whether every thread of the grid computes the same, from constants and parameters alone."""
        if not isinstance(value, Register):
            return True
        made_by = self._definitions.get(value)
        if not depth or not made_by or made_by.op.spec.varies_by != "operands":
            return False
        return all(self._is_same_for_all(operand, depth - 1) for operand in made_by.operands)
