// For the checker: follows blocks through their barriers, and warps through their operations.
#pragma once
#include "inspect.h"

static bool watch_block(Block* block, const Launch* launch) {
    u64 size = sizeof(BlockOrder) + block->warp_count * sizeof(WarpOrder);
    if (!block->order && !(block->order = calloc(1, size + launch->shared_size))) return false;
    BlockOrder& order = order_of(block);
    Shadow shared = order.shared;
    shared.written = (u8*)block->order + size, shared.watched = true;
    __builtin_memset(shared.written, 0, launch->shared_size);
    if (shared.records) __builtin_memset(shared.records, 0, PLANES * shared.cells * sizeof(Record));
    __builtin_memset(&order, 0, sizeof order);
    order.shared = shared, order.tick = 1;
    EACH_WARP(warp, block)
    __builtin_memset(&order_of(warp), 0, __builtin_offsetof(WarpOrder, pairs)), warp->bad_requests = 0;
    return true;
}

static void stop_watching(Block* block) {
    if (block->order) free(order_of(block).shared.records), free(block->order);
}

// After a grid barrier, as after a launch, nothing that came before can race.
static void forget_accesses(Worker* worker) {
    for (u64 region = 0; region < worker->launch->region_count; region++) {
        Shadow& shadow = worker->checker->shadows[region];
        free(shadow.records), shadow.records = nullptr;
    }
}

static void watch_grid_barrier(Worker* worker, Block* blocks, u64 waiting) {
    if (waiting < worker->launch->blocks)
        find(blocks->warps, MISSED_GRID_BARRIER, order_of(blocks).barrier_site - 1, 0, 0, waiting);
    forget_accesses(worker);
}

OUT_OF_LINE void watch_arrival(Warp* warp, u32 site, Mask arriving) {
    u32& waiting_at = order_of(warp->block).barrier_site;
    if (!waiting_at) waiting_at = site + 1;
    if (waiting_at != site + 1) find(warp, TWO_BARRIERS, site, first(arriving), waiting_at - 1);
}

OUT_OF_LINE void watch_opening(Block* block) {
    EACH_WARP(warp, block)
    if (Mask absent = warp->lanes & ~warp->held; absent && !warp->worker->fault.kind) {
        find(warp, MISSED_BARRIER, order_of(block).barrier_site - 1, first(absent), 0, block->arrived);
        break;
    }
    pass_barrier(block);
}

OUT_OF_LINE void watch_warp_call(Warp* warp, u32 site, u32 call, Mask passing, const Mask* members) {
    order_of(warp).converged = tick(order_of(warp->block));
    bool in_lockstep = warp->worker->launch->generation < 70;  // Then `syncwarp` has nothing to do.
    Mask synced = 0;
    EACH_LANE(lane, passing) {
        Mask missing = call == WARP_BARRIER && in_lockstep ? 0 : members[lane] & warp->alive & ~passing;
        if (!(members[lane] >> lane & 1))
            find(warp, NOT_IN_MASK, site, lane, 0, members[lane]);
        else if (missing)
            find(warp, MISSING_LANE, site, lane, 0, members[lane], first(missing));
        if (call == WARP_BARRIER && !(synced >> lane & 1)) sync_lanes(warp, members[lane]), synced |= members[lane];
    }
}

// A block of the device heap begins with no history, and must not be used once it is freed.
OUT_OF_LINE void watch_heap(Warp* warp, bool allocated, Mask mask, const u64* addresses, const u64* sizes) {
    const Launch* launch = warp->worker->launch;
    EACH_LANE(lane, mask) {
        const Region* heap = sizes[lane] ? search(launch->regions, launch->region_count, addresses[lane]) : nullptr;
        if (!heap) continue;
        Shadow& shadow = warp->worker->checker->shadows[heap - launch->regions];
        u64 offset = addresses[lane] - heap->address, cells = ((sizes[lane] - 1) >> shadow.grain_bits) + 1;
        __builtin_memset(shadow.written + offset, allocated ? UNWRITTEN : UNALLOCATED, sizes[lane]);
        for (u64 plane = 0; shadow.records && plane < PLANES; plane++)
            __builtin_memset((Record*)shadow.records + plane * shadow.cells + (offset >> shadow.grain_bits), 0,
                             cells * sizeof(Record));
    }
}

EXPORT void gputui_fence(Warp* warp, u32 whole_device) {
    if (!warp->worker->checker) return;
    fence(warp, IN_BLOCK);
    if (whole_device) fence(warp, ON_DEVICE);
    order_of(warp).just_fenced = true, tick(order_of(warp->block));
}

// A front end's own bounds check has failed. Only the first thread's text is formatted.
// `texts` has the formats and then their arguments, and `indices` each bad index and then its axis's length.
EXPORT void gputui_out_of_bounds(Warp* warp, u32 site, Mask mask, const u64* texts, const u64* indices) {
    Checker* checker = warp->worker->checker;
    if (!checker) return fault(warp, TRAP, site, first(mask));
    auto describe = (u64 (*)(Warp*, u32, u64, u64))checker->describe;
    EACH_LANE(lane, mask) {
        Finding* finding = find(warp, BAD_INDEX, site, lane, 0, indices[lane], indices[WARP + lane]);
        if (finding->count == 1) finding->fault.values[2] = describe(warp, lane, texts[lane], texts[WARP + lane]);
        finding->farthest = larger(finding->farthest, indices[lane]);
    }
}

EXPORT void gputui_async_commit(Warp* warp) {
    if (!warp->worker->checker) return;
    WarpOrder& order = order_of(warp);
    order.committed[order.commits++ % COMMITS] = tick(order_of(warp->block));
}

// For all but the last `groups`. With fewer than none, for copies that were never committed too.
EXPORT void gputui_async_wait(Warp* warp, const i32* groups) {
    if (!warp->worker->checker) return;
    WarpOrder& order = order_of(warp);
    if (*groups < 0)
        order.landed = tick(order_of(warp->block));
    else if (*groups < order.commits)
        order.landed = larger(order.landed, order.committed[(order.commits - 1 - *groups) % COMMITS]);
}
