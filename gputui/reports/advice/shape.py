"""Rules about the sizes of a launch's grid and blocks."""

from gputui.profile.analysis import Bottleneck
from gputui.profile.bottlenecks import PIPES
from gputui.profile.constants import WARP_SIZE
from gputui.reports.advice.case import Finding, LaunchCase
from gputui.reports.units import counted

ON_THE_SM = (*PIPES, Bottleneck.L1, Bottleneck.CONSTANT, Bottleneck.LATENCY)
GOOD_BLOCK = 256
REMEDIES = {
    "registers": "Keep fewer values alive at once, or cap the registers (--maxrregcount) and watch for spills.",
    "shared memory": "Use less shared memory in a block, or give the same amount to more threads.",
    "warps": "Use blocks of 128 or 256 threads, which fill an SM with nothing left over.",
}


def too_few_blocks(case: LaunchCase) -> Finding | None:
    occupancy, sms = case.analysis.occupancy, case.gpu.sms
    warps = case.blocks * case.warps
    filled = warps / (sms * occupancy.max_warps_per_sm)
    if case.blocks >= sms * occupancy.blocks_per_sm or (case.blocks >= sms and filled > 0.3):
        return None
    if case.blocks < sms:
        leave = "leaves" if case.blocks == 1 else "leave"
        evidence = f"A block runs on one SM, so {counted(case.blocks, 'block')} {leave} "
        evidence += f"{sms - case.blocks} of the {sms} SMs idle."
    else:
        evidence = f"Its {case.blocks:,} blocks bring {filled:.0%} of the warps that the GPU can hold, "
        evidence += "too few to hide the waits for memory."
    remedy = f"Split the work among more threads, each doing less: aim for {4 * sms:,} or more blocks of {GOOD_BLOCK}."
    if case.has_one_worker:
        evidence = "One thread does nearly all the work, and the rest of the GPU is idle."
        remedy += (
            " A generalised ufunc gives each thread one whole core array, so pass it many short rows." * case.is_python
        )
    # More threads shorten each one's work, but never below a single trip to memory and back.
    instructions = case.analysis.counters.warp_instructions / warps
    return Finding(
        "Too few blocks",
        evidence,
        remedy,
        dict.fromkeys(ON_THE_SM, min(1, case.blocks / sms))
        | {Bottleneck.LATENCY: min(1, max(filled, 100 / max(1, instructions)))},
    )


def small_blocks(case: LaunchCase) -> Finding | None:
    occupancy, warps = case.analysis.occupancy, case.warps
    lanes = case.threads / (warps * WARP_SIZE)
    held = min(1, occupancy.caps.get("blocks", occupancy.max_warps_per_sm) * warps / occupancy.max_warps_per_sm)
    is_small = case.threads < GOOD_BLOCK // 2 and case.blocks > case.gpu.sms * occupancy.blocks_per_sm
    if (lanes == 1 and not is_small) or case.blocks < case.gpu.sms:
        return None
    facts = []
    eases = dict.fromkeys((*PIPES, Bottleneck.LATENCY), lanes)
    if lanes < 1:
        facts.append(
            f"Threads run in warps of {WARP_SIZE}, "
            f"so a block of {case.threads} leaves {1 - lanes:.0%} of its lanes empty."
        )
    if is_small:
        facts.append(f"The GPU must hand out {case.blocks:,} blocks of {counted(case.threads, 'thread')}, one by one.")
        eases |= {
            Bottleneck.LATENCY: lanes * held,
            Bottleneck.SCHEDULING: case.threads / GOOD_BLOCK,
            Bottleneck.L1: lanes,
        }
        if held < 1:
            facts.append(f"An SM takes only {occupancy.caps['blocks']}, which fill {held:.0%} of its places for warps.")
    title = "Blocks are too small" if is_small else f"Blocks are not a multiple of {WARP_SIZE} threads"
    return Finding(title, " ".join(facts), f"Use blocks of 128 or {GOOD_BLOCK} threads.", eases)


def low_occupancy(case: LaunchCase) -> Finding | None:
    occupancy, launch = case.analysis.occupancy, case.launch
    cap = min(occupancy.caps, key=occupancy.caps.__getitem__)
    held = occupancy.warps_per_sm / occupancy.max_warps_per_sm
    if cap not in REMEDIES or held > 0.67 or case.blocks <= case.gpu.sms * occupancy.blocks_per_sm:
        return None
    demands = {
        "registers": f"an estimated {launch.registers} registers a thread",
        "shared memory": f"{launch.static_shared + launch.dynamic_shared:,} bytes of shared memory a block",
        "warps": f"{case.threads} threads a block",
    }
    return Finding(
        f"Low occupancy, capped by {cap}",
        f"At {demands[cap]}, an SM holds {counted(occupancy.blocks_per_sm, 'block')}: {occupancy.warps_per_sm} of "
        f"{occupancy.max_warps_per_sm} warps, too few to hide one another's waits.",
        REMEDIES[cap],
        {Bottleneck.LATENCY: max(held, case.gpu.sms * occupancy.blocks_per_sm / case.blocks)},
    )
