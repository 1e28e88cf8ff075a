"""One warp's requests and active lanes for each line, so that they can be drawn."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from gputui.executor import abi
from gputui.executor.plan import Plan
from gputui.ir.code import Location
from gputui.ir.operations import Op
from gputui.profile.analysis import Request
from gputui.profile.constants import LINE_BYTES

ROUND = 2 * LINE_BYTES
"""Moving a request by a multiple of this changes neither its sectors nor its banks."""
MOST_ON_A_LINE = 6


def lanes_by_line(plan: Plan) -> dict[Location | None, int]:
    """The fewest lanes that any part of a line ran with."""
    middle, first = plan.example_masks.tolist()
    lanes: dict[Location | None, int] = {}
    for block, *masks in zip(plan.kernel.widened.blocks, middle, first, strict=True):
        if mask := masks[0] or masks[1]:
            for location in {each.location for each in block.instructions if each.op is not Op.PHI}:
                lanes[location] = min(lanes.get(location, mask), mask, key=int.bit_count)
    return lanes


def requests_by_line(plan: Plan) -> dict[Location | None, tuple[Request, ...]]:
    """An unrolled loop repeats its requests at other addresses, so only those of different costs are kept."""
    found: defaultdict[Location | None, dict[object, Request]] = defaultdict(dict)
    for number, site in enumerate(plan.kernel.widened.sites):
        middle, first = plan.examples[:, number]
        if site.instruction in plan.kernel.free_operands:
            continue
        if request := _request((middle if middle[3] else first).tobytes(), site.access, site.width * site.parts):
            key = request.space, request.access, request.size, request.sectors, request.passes
            found[site.instruction.location].setdefault(key, request)
    return {line: tuple(requests.values())[:MOST_ON_A_LINE] for line, requests in found.items()}


@lru_cache(maxsize=4096)
def _request(example: bytes, access: int, size: int) -> Request | None:
    space, sectors, passes, mask, *offsets = memoryview(example).cast("q")
    if not mask:
        return None
    start = min(offset for lane, offset in enumerate(offsets) if mask >> lane & 1) // ROUND * ROUND
    lanes = tuple(offset - start if mask >> lane & 1 else None for lane, offset in enumerate(offsets))
    names: Any = abi.Space(space).name.lower().replace("mapped", "global"), abi.Access(access).name.lower()
    return Request(names[0], names[1], size, lanes, sectors, passes)
