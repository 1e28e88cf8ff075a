"""Puts blocks in the order in which a warp should visit them, so that lanes that part meet again soonest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gputui.ir.code import Block, Function, Instruction
from gputui.ir.operations import Op


@dataclass(eq=False, slots=True)
class Loop:
    body: list["Block | Loop"]

    @property
    def header(self) -> Block:
        return next(flatten(self.body))


def flatten(nodes: list[Block | Loop]) -> Iterator[Block]:
    for node in nodes:
        yield from flatten(node.body) if isinstance(node, Loop) else [node]


def schedule(function: Function) -> list[Block | Loop]:
    """Every block comes after those that lead to it, back edges aside, and a loop's blocks stand together."""
    by_label = {block.label: block for block in function.blocks}
    successors = {block: [by_label[label] for label in block.successors] for block in function.blocks}
    return _nest(_finishing_order(function.blocks[:1], successors)[::-1], successors)


def _nest(blocks: list[Block], successors: dict[Block, list[Block]]) -> list[Block | Loop]:
    """Each strongly connected part is a loop; without the edges into its first block, it may hold more."""
    inside = set(blocks)
    forward = {block: [target for target in successors[block] if target in inside] for block in blocks}
    backward: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for target in forward[block]:
            backward[target].append(block)

    nodes: list[Block | Loop] = []
    placed: set[Block] = set()
    for header in _finishing_order(blocks, forward)[::-1]:
        if header in placed:
            continue
        part = _finishing_order([header], backward, placed)
        if len(part) == 1 and header not in forward[header]:
            nodes.append(header)
            continue
        opened = {block: [target for target in forward[block] if target is not header] for block in part}
        nodes.append(Loop(_nest(part[::-1], opened)))
    return nodes


def _finishing_order(
    roots: list[Block], edges: dict[Block, list[Block]], seen: set[Block] | None = None
) -> list[Block]:
    """Depth first, without recursion: a kernel can have thousands of blocks."""
    order: list[Block] = []
    seen = set() if seen is None else seen
    path: list[tuple[Block | None, Iterator[Block]]] = [(None, iter(roots))]
    while path:
        block, targets = path[-1]
        target = next((target for target in targets if target not in seen), None)
        if target:
            seen.add(target)
            path.append((target, reversed(edges[target])))
        else:
            path.pop()
            order += [block] if block else []
    return order


def split_before(function: Function, starts_block: Callable[[Instruction], bool]) -> None:
    """Gives each chosen instruction a block that begins with it and has one way in."""
    blocks, last_piece = [], {}
    for whole in function.blocks:
        blocks.append(Block(whole.label))
        for instruction in whole.instructions:
            if starts_block(instruction):
                label = f"{whole.label}<{len(blocks)}>"
                blocks[-1].instructions.append(Instruction(Op.BR, (), (), instruction.location, labels=(label,)))
                blocks.append(Block(label))
            blocks[-1].instructions.append(instruction)
        last_piece[whole.label] = blocks[-1].label
    for block in blocks:
        for phi in block.phis:
            phi.labels = tuple(last_piece[label] for label in phi.labels)
    function.blocks = blocks
