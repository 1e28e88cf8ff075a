"""Rules about how a kernel uses memory."""

from gputui.profile.analysis import Bottleneck, Counters
from gputui.profile.bottlenecks import PIPES
from gputui.profile.constants import WARP_SIZE
from gputui.reports.advice.case import Finding, LaunchCase, left
from gputui.reports.traffic import Traffic, loads, shared, stores


def uncoalesced(case: LaunchCase) -> Finding | None:
    def waste(c: Counters) -> float:
        return loads(c).waste + stores(c).waste

    if not (line := case.worst(waste)):
        return None
    is_load = loads(line.counters).waste > stores(line.counters).waste
    traffic = (loads if is_load else stores)(line.counters)
    whole = case.analysis.counters
    kept = left(case.total(waste), whole.global_load_sectors + whole.global_store_sectors)
    wanted, moved = whole.global_load_bytes + whole.global_store_bytes, whole.dram_read_bytes + whole.dram_write_bytes
    share = case.share(waste)
    index = "first index of a Fortran-ordered array" if "[::1, " in case.launch.signature else "last index"
    index = index if case.is_python else "term that is not multiplied, as in a[row * width + x]"
    remedy = f"Let neighbouring threads touch neighbouring elements: the thread's x belongs in the {index}."
    if case.launch.block[0] < 8 and case.threads > case.launch.block[0]:
        remedy += f" The block is only {case.launch.block[0]} wide in x, so a warp spans many rows: make it 32 wide."
    else:
        remedy += (
            " If it cannot be, change the layout (an array for each field), or go through a tile in shared memory."
        )
    return Finding(
        f"Uncoalesced {'loads' if is_load else 'stores'}",
        f"The threads of a warp {'read' if is_load else 'write'} far apart, and memory moves in 32-byte sectors: "
        f"{traffic.compared('sectors')}.",
        remedy,
        dict.fromkeys((Bottleneck.L1, Bottleneck.L2, Bottleneck.BUS), kept)
        | {Bottleneck.DRAM: min(1, wanted / max(1, moved)), Bottleneck.LATENCY: 1 - share * (1 - kept) / 2},
        line,
    )


def bank_conflicts(case: LaunchCase) -> Finding | None:
    def waste(c: Counters) -> float:
        return shared(c).waste

    if not (line := case.worst(waste)):
        return None
    whole = case.analysis.counters
    kept = left(case.total(waste), shared(whole).used + whole.global_load_requests + whole.global_store_requests)
    return Finding(
        "Bank conflicts",
        "Threads of a warp want different words from the same bank of shared memory, which serves one in each pass: "
        f"{shared(line.counters).compared('passes')}.",
        "Let neighbouring threads use neighbouring words. To walk down a tile's column, make its rows one longer.",
        {Bottleneck.L1: kept, Bottleneck.LATENCY: 1 - case.share(waste) * (1 - kept) / 2},
        line,
    )


def contended_atomics(case: LaunchCase) -> Finding | None:
    line = case.worst(lambda c: c.global_atomic_requests)
    whole = case.analysis.counters
    already_combines = whole.shared_atomic_requests or whole.global_atomic_requests <= case.blocks
    if not line or case.limit != Bottleneck.ATOMICS or already_combines:
        return None
    return Finding(
        "Atomics on few addresses",
        f"Warps make {whole.global_atomic_requests:,} atomic requests to global memory, "
        "and those that meet at one address run one after another.",
        "Combine within each block first, in shared memory or with shuffles, and add the block's result once.",
        dict.fromkeys((Bottleneck.L1, Bottleneck.L2, Bottleneck.LATENCY), 0.25)
        | {Bottleneck.ATOMICS: case.blocks / whole.global_atomic_requests / WARP_SIZE},
        line,
    )


def scattered_constants(case: LaunchCase) -> Finding | None:
    def traffic(c: Counters) -> Traffic:
        return Traffic(c.constant_requests, c.constant_passes, c.constant_requests)

    def waste(c: Counters) -> float:
        return traffic(c).waste

    if not (line := case.worst(waste)):
        return None
    kept = left(case.total(waste), case.analysis.counters.constant_passes)
    return Finding(
        "Constant memory read at many addresses",
        f"The constant cache serves a warp one address at a time: {traffic(line.counters).compared('passes')}.",
        "Keep constant memory for values that all threads read together. Put this table in shared or global memory.",
        {Bottleneck.CONSTANT: kept, Bottleneck.LATENCY: 1 - case.share(waste) * (1 - kept)},
        line,
    )


def local_memory(case: LaunchCase) -> Finding | None:
    def local(c: Counters) -> int:
        return c.local_load_requests + c.local_store_requests

    if not (line := case.worst(local)):
        return None
    analysis, whole = case.analysis, case.analysis.counters
    others = whole.global_load_requests + whole.global_store_requests
    kept = left(local(whole), local(whole) + others + shared(whole).used)
    eases = {
        Bottleneck.L1: kept,
        Bottleneck.L2: left(local(whole), local(whole) + others),
        Bottleneck.LATENCY: 1 - case.share(local) * (1 - kept),
    }
    if case.limit in (Bottleneck.L1, Bottleneck.L2):  # Then the arithmetic that finds each element would go too.
        eases |= dict.fromkeys(PIPES, 1 - 0.75 * case.share(local))
    cost = f"in local memory, which is as slow as global memory: {local(whole):,} requests."
    if analysis.spilled_bytes > analysis.local_bytes:
        return Finding(
            "Register spills",
            f"With {case.launch.registers} registers, a thread keeps about {analysis.spilled_bytes} bytes {cost}",
            "Raise the cap on registers, use smaller blocks, or keep fewer values alive at once.",
            eases,
            line,
        )
    return Finding(
        "An array in local memory",
        f"Registers cannot be indexed by a variable, so each thread keeps {analysis.local_bytes:,} bytes {cost}",
        "Index the array only by constants, as in a short loop of fixed length, or move it to shared memory.",
        eases,
        line,
    )


def page_migration(case: LaunchCase) -> Finding | None:
    if Bottleneck.MIGRATION not in case.analysis.limits:
        return None
    how = "with cuda.to_device" if case.is_python else "with cudaMemPrefetchAsync"
    return Finding(
        "Page migration",
        "The kernel touches managed memory that is still on the host, and stalls while each page comes over.",
        f"Move the data before the launch {how}, which is quicker and leaves the kernel's own time clear.",
        {Bottleneck.MIGRATION: 0},
    )
