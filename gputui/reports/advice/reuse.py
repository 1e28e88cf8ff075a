"""Rules about values that a kernel moves more often than it needs to."""

from gputui.profile.analysis import Bottleneck, Counters
from gputui.profile.bottlenecks import PIPES
from gputui.profile.constants import SECTOR_BYTES, WARP_SIZE
from gputui.reports.advice.case import Finding, LaunchCase, left
from gputui.reports.traffic import loads, shared

WORTH_A_TILE = 8
"""Where a value is loaded fewer times than this, as in a small stencil, the L1 serves as well as a tile would."""
WIDEST_LOAD = 16
SHORT_THREAD = 60
"""Instructions. A longer thread has work of its own to hide its loads behind."""
LONG_SUM = 128
LIBRARY_SHARE_OF_PEAK, LIBRARY_START_NS = 0.65, 7000
"""Fitted to cuBLAS's float32 products on an H100."""
MOVING = (Bottleneck.L1, Bottleneck.LOAD_STORE)


def _requests(c: Counters) -> int:
    return c.global_load_requests + c.global_store_requests + shared(c).used


def global_accumulator(case: LaunchCase) -> Finding | None:
    whole = case.analysis.counters
    line = case.worst(lambda c: c.repeated_stores)
    if not line or (times := whole.repeated_stores / (case.blocks * case.warps)) < 4:
        return None
    share = case.share(lambda c: c.repeated_stores)
    kept_stores = left(whole.repeated_stores, whole.global_store_requests)
    start = "total = float32(0)" if case.is_python else "float total = 0;"
    return Finding(
        "A global value updated in a loop",
        f"Each thread stores to the same address about {times:,.0f} times. Every store travels to the L2, and the "
        "loads after it must wait their turn, since the compiler cannot rule out that the arrays overlap.",
        f"Keep the value in a local variable, which lives in a register: {start} before the loop, update that "
        "inside it, and store it once after it.",
        dict.fromkeys(MOVING, left(whole.repeated_stores, _requests(whole)))
        | {
            Bottleneck.L2: left(
                whole.l2_write_sectors * (1 - kept_stores), whole.l2_write_sectors + whole.l2_read_sectors
            ),
            Bottleneck.LATENCY: 1 - 0.75 * share,
        },
        line,
    )


def aliased_reloads(case: LaunchCase) -> Finding | None:
    whole = case.analysis.counters
    line = case.worst(lambda c: c.repeated_loads)
    if not line or whole.repeated_loads < 2 * case.blocks * case.warps:
        return None
    kept = left(whole.repeated_loads, _requests(whole))
    hoist = "Read the value into a local variable once, before the loop."
    return Finding(
        "Loads repeated after each store",
        f"The kernel never writes this array, but the compiler must assume that any store might. So it loads the "
        f"same addresses again: {whole.repeated_loads:,} of {whole.global_load_requests:,} requests.",
        hoist
        if case.is_python
        else "If the arrays never overlap, mark every pointer __restrict__, as in "
        f"const float *__restrict__ in. Or {hoist[0].lower()}{hoist[1:]}",
        dict.fromkeys((*MOVING, Bottleneck.LATENCY), kept)
        | {
            Bottleneck.L2: left(
                whole.l2_read_sectors * whole.repeated_loads / whole.global_load_requests,
                whole.l2_read_sectors + whole.l2_write_sectors,
            )
        },
        line,
    )


def repeated_loads(case: LaunchCase) -> Finding | None:
    whole = case.analysis.counters
    line = case.worst(lambda c: c.global_load_requests)
    times = whole.global_load_bytes / max(1, whole.l2_read_sectors * SECTOR_BYTES)
    is_other_rules = (
        whole.repeated_stores or whole.repeated_loads or whole.texture_fetches or case.total(lambda c: loads(c).waste)
    )
    is_long = whole.global_load_requests >= 2 * WARP_SIZE * case.blocks * case.warps
    if not line or times < WORTH_A_TILE or is_other_rules or whole.shared_load_requests or not is_long:
        return None
    tile, barrier = (
        ("tile = cuda.shared.array((16, 16), float32)", "cuda.syncthreads()")
        if case.is_python
        else ("__shared__ float tile[16][16];", "__syncthreads()")
    )
    return Finding(
        "A block loads the same data again and again",
        f"Each byte that an SM fetches is loaded about {times:,.0f} times by its threads, and each of those loads "
        "needs an address and a trip through the L1.",
        f"Work in tiles. Give each input a tile, {tile} and at each turn of an outer loop let every thread copy one "
        f"element into it, call {barrier}, run the inner loop on the tiles, and call {barrier} again.",
        dict.fromkeys((*MOVING, Bottleneck.ISSUE, Bottleneck.INTEGER, Bottleneck.LATENCY), 0.65),
        line,
    )


def one_output_a_thread(case: LaunchCase) -> Finding | None:
    whole = case.analysis.counters
    line = case.worst(lambda c: c.shared_load_requests if c.loaded_products else 0)
    if (
        not line
        or whole.shared_load_bytes < WORTH_A_TILE * whole.shared_store_bytes
        or case.total(lambda c: shared(c).waste)
    ):
        return None
    fused, width = max((whole.fused_single, 4), (whole.fused_double, 8))
    if not fused or (values := whole.shared_load_bytes / width / fused) < 1.5:
        return None
    return Finding(
        "One output for each thread",
        f"Each multiply-add takes {values:.2g} values from shared memory, which cannot feed the arithmetic units that "
        "fast. Neighbouring outputs need the same values, but different threads compute them.",
        "Give each thread 4 outputs, one above another, with their sums in a small array. A value that is loaded once "
        "then serves all four. With tiles of 32 by 32, that makes blocks of 32 by 8 threads, each of which copies 4 "
        "elements of every tile.",
        dict.fromkeys((*MOVING, Bottleneck.L2, Bottleneck.LATENCY), 0.5)
        | dict.fromkeys((Bottleneck.ISSUE, Bottleneck.INTEGER), 0.7),
        line,
    )


def narrow_loads(case: LaunchCase) -> Finding | None:
    whole, warps = case.analysis.counters, case.blocks * case.warps
    line = case.worst(lambda c: c.global_load_requests)
    if not line or whole.warp_instructions > SHORT_THREAD * warps or shared(whole).used or whole.global_atomic_requests:
        return None
    width = whole.global_load_bytes / whole.global_load_requests / WARP_SIZE
    is_dense = 0.9 < whole.global_load_bytes / max(1, whole.global_load_sectors * SECTOR_BYTES) <= 1
    is_read_once = whole.l2_read_sectors >= 0.9 * whole.global_load_sectors
    widest = 4 if case.is_python else WIDEST_LOAD
    fills_gpu = case.blocks * width / widest >= case.gpu.sms * case.analysis.occupancy.blocks_per_sm
    if not (is_dense and is_read_once and fills_gpu and case.threads >= 128) or width > widest / 2:
        return None
    how = (
        "view the arrays as uint32, with array.view(np.uint32)"
        if case.is_python
        else "cast the pointers to float4 * or uint4 *"
    )
    kept = max(0.25, width / widest)
    return Finding(
        "Narrow loads",
        f"Each thread moves {width:.2g} bytes with a load and then ends, so starting threads and waiting take longer "
        "than moving the data.",
        f"Let each thread move {widest} bytes at once: {how}, launch {widest / width:.0f} times fewer threads, and "
        "deal with the last few elements apart.",
        dict.fromkeys(
            (Bottleneck.SCHEDULING, Bottleneck.LATENCY, Bottleneck.LOAD_STORE, Bottleneck.ISSUE, Bottleneck.INTEGER),
            kept,
        )
        | {Bottleneck.L1: min(1, width / 4)},
        line,
    )


def shared_reduction(case: LaunchCase) -> Finding | None:
    """A tree stores each thread's value, then half as many, and so on, and leaves one result."""
    whole, threads = case.analysis.counters, case.blocks * case.threads
    line = case.worst(lambda c: c.shared_load_requests)
    barriers = whole.barriers / (case.blocks * case.warps)
    results = whole.global_store_requests + whole.global_atomic_requests
    if not line or whole.shuffles or barriers < 5 or not 0 < results <= 2 * case.blocks or whole.shared_atomic_requests:
        return None
    if whole.shared_store_bytes > 2 * 16 * threads or case.warps < 4:
        return None
    step = "cuda.shfl_down_sync(0xFFFFFFFF, value, step)" if case.is_python else "__shfl_down_sync(~0u, value, step)"
    tree = case.share(lambda c: c.shared_load_requests + c.barriers + c.branches)
    return Finding(
        "A reduction through shared memory",
        f"Each warp passes {barriers:.0f} barriers to leave one result for its block, and at the later ones most "
        "warps only wait.",
        f"Combine within each warp first, with {step} for steps of 16, 8, 4, 2 and 1. Store one value for each warp "
        "in shared memory, and after one barrier let the first warp combine those in the same way.",
        dict.fromkeys((*PIPES, *MOVING, Bottleneck.LATENCY), 1 - 0.55 * tree),
        line,
    )


def library_product(case: LaunchCase) -> Finding | None:
    whole, gpu = case.analysis.counters, case.gpu
    line = case.worst(lambda c: c.loaded_products)
    flops, peak = max((whole.flops_single, gpu.gflops_single), (whole.flops_double, gpu.gflops_double))
    products = whole.loaded_products * WARP_SIZE
    is_product = 2 * products >= 0.9 * flops and products >= LONG_SUM * whole.global_store_bytes / 4
    if not line or not is_product or products < whole.l2_read_sectors * SECTOR_BYTES or case.launch.library:
        return None
    library = "cupy.matmul" if case.is_python else "cublasSgemm, from cuBLAS"
    cores = " If 16-bit inputs will do, tensor cores are faster still." * (gpu.compute_capability >= (7, 0))
    best = LIBRARY_START_NS + flops / peak / LIBRARY_SHARE_OF_PEAK
    return Finding(
        "A product that a library would do",
        f"Nearly all its arithmetic is long sums of products of loaded values, at {flops / case.launch.ns / peak:.0%} "
        "of the peak rate.",
        f"If this is a matrix product, call {library}. By hand, the next step is a square of outputs for each thread, "
        f"such as 4 by 4.{cores}",
        dict.fromkeys(Bottleneck, best / case.launch.ns),
        line,
    )
