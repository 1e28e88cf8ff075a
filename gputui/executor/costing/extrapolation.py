"""What the L2 would have seen of a launch of which only some blocks ran.

Those blocks' own accesses would all fit in it. So each instruction is taken to sweep the range that they spanned, or to
land at random in it if its addresses are scattered and come from memory.
"""

import numpy as np

from gputui.executor import abi
from gputui.executor.caches import L2_ACCESSES, Caches, Table
from gputui.executor.plan import Counts, Plan
from gputui.executor.traits import inputs_of
from gputui.ir.operations import Op
from gputui.profile.constants import LINE_BYTES, SECTOR_BYTES

SCATTERED_LINES = 8
LONGEST_SWEEP = 1 << 26
"""In lines. A longer range spans several allocations."""


def extrapolated_l2(plan: Plan, counts: Counts, caches: Caches) -> Table:
    """A row of `Misses` for each site. `counts` are those of the whole launch."""
    sites, definitions = plan.kernel.widened.sites, plan.kernel.program.kernel.definitions()
    random, traces = np.random.default_rng(0), [np.zeros((0, abi.words(abi.CacheAccess)), np.uint64)]
    stands_for = np.zeros(len(sites))
    traffic = counts.traffic[:, abi.Space.GLOBAL]
    for number in np.flatnonzero(traffic[:, 0]).tolist():
        requests, lanes, sectors, lines, _ = traffic[number].tolist()
        touched = plan.touched_by(number)
        first = touched.start // LINE_BYTES
        span = min(-(-touched.stop // LINE_BYTES) - first, LONGEST_SWEEP)
        followed, expected = caches.followed(first, first + span), lines * caches.rate
        sources = inputs_of(sites[number].instruction.operands[:1], definitions)
        if lines >= SCATTERED_LINES * requests and any(each.op is Op.LOAD for each in sources) and len(followed):
            followed = random.choice(followed, round(min(expected, L2_ACCESSES // len(sites))))
            words, stands_for[number] = 0xFF << 8 * random.integers(4, size=len(followed)), len(followed)
        else:
            followed = followed[random.random(len(followed)) < lines / span]
            used_sectors = min(LINE_BYTES // SECTOR_BYTES, round(sectors / min(lines, span)))
            used_bytes = lanes * sites[number].width * sites[number].parts / min(lines, span)
            in_each = 0xFF if used_bytes > 0.75 * used_sectors * SECTOR_BYTES else 1
            words, stands_for[number] = np.array(int(f"{in_each:02x}" * used_sectors, 16)), expected
        trace = np.zeros((len(followed), abi.words(abi.CacheAccess)), np.uint64)
        trace[:, 0], trace[:, 1] = np.linspace(0, 2**32, len(followed), endpoint=False), number
        trace[:, 2], trace[:, 3] = followed, words
        traces.append(trace)
    misses = caches.l2.replay(plan.kernel.sites, np.concatenate(traces))
    misses[:, abi.Misses.lines.offset // 8] = np.ceil(stands_for)
    return misses
