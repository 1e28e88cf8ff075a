"""How many values a function must hold at once."""

from collections.abc import Callable, Iterable

from gputui.ir.code import Block, Function, Register, Value
from gputui.ir.operations import Op


def live_words(function: Function, words_of: Callable[[Register], int]) -> dict[Block, int]:
    """The most 32-bit words alive in each block. An address at a constant offset needs only its base."""
    by_label = {block.label: block for block in function.blocks}
    bases: dict[Value, Value] = {}
    for each in function.instructions():
        if each.op is Op.OFFSET:
            bases[each.results[0]] = bases.get(each.operands[0], each.operands[0])

    def held(values: Iterable[Value]) -> set[Register]:
        return {base for value in values if isinstance(base := bases.get(value, value), Register)}

    live_in: dict[Block, set[Register]] = {block: set() for block in function.blocks}
    peaks, changed = dict.fromkeys(function.blocks, 0), True
    while changed:
        changed = False
        for block in reversed(function.blocks):
            live: set[Register] = set()
            for target in map(by_label.__getitem__, block.successors):
                live |= live_in[target] | held(phi.operands[phi.labels.index(block.label)] for phi in target.phis)
            words = sum(map(words_of, live))
            for instruction in reversed(block.instructions):
                peaks[block] = max(peaks[block], words)
                born = live.intersection(instruction.results)
                needed = held(() if instruction.op is Op.PHI else instruction.operands) - live
                words += sum(map(words_of, needed)) - sum(map(words_of, born))
                live -= born
                live |= needed
            if live != live_in[block]:
                live_in[block], changed = live, True
    return peaks
