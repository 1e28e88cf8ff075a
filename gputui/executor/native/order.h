// For the checker: which earlier accesses CUDA guarantees to have happened before the present one.
//
// A block has a logical clock that ticks at each barrier, warp operation and fence. An access leaves a record of its
// thread and that clock, and a later access asks whether anything has ordered the two since.
#pragma once
#include "lanes.h"

constexpr u32 LAST_TICK = (1 << 20) - 1, PEEKS = 8, COMMITS = 16;

struct Record {
    u32 tick : 20, mode : 2, peer : 10;
    u32 thread;  // Of the grid, with each block padded to a power of two.
};

struct Peek {
    u64 addresses[WARP];
    Mask mask;
    u32 peer;
};

struct WarpOrder {
    u32 synced, converged;  // The ticks of the last whole-warp syncwarp, and of the last warp operation of any kind.
    u32 fenced[SCOPES], barrier_at_fence[SCOPES];
    u32 peeks_made;
    u32 commits, committed[COMMITS],
        landed;  // Ticks: of its latest groups of asynchronous copies, and of the last awaited.
    u32 tile_synced[WARP];  // By warp: the tick of the last barrier of a tile that holds both.
    bool acquired, just_fenced, has_pairs;
    u32 pairs[WARP][WARP];  // After partial syncwarps: up to which tick each lane has heard from each other.
    Peek peeks[PEEKS];  // Its latest loads.
};

struct BlockOrder {
    u32 tick, barrier;
    u32 fenced[SCOPES];  // By any warp before the last barrier.
    u32 published[SCOPES];
    u32 barrier_site;  // Plus one, while threads wait.
    Shadow shared;
    WarpOrder warps[];
};

INLINE BlockOrder& order_of(const Block* block) { return *(BlockOrder*)block->order; }
INLINE WarpOrder& order_of(const Warp* warp) { return order_of(warp->block).warps[warp->number]; }
INLINE u32 tick(BlockOrder& order) { return order.tick = smaller(order.tick + 1, LAST_TICK); }

INLINE u32 thread_of(const Warp* warp, u32 lane) {
    return (warp->block->turn << warp->worker->checker->block_bits) + warp->number * WARP + lane;
}

// Up to which tick a warp's accesses have been released to whoever acquires.
INLINE u32& published(const Checker* checker, u32 thread, u32 scope) {
    return checker->published[thread / WARP * SCOPES + scope];
}

INLINE bool ordered(const Warp* warp, u32 thread, Record earlier, bool is_read) {
    const Checker* checker = warp->worker->checker;
    u32 apart = thread ^ earlier.thread;
    bool same_block = !(apart >> checker->block_bits);
    if (!earlier.tick || !apart) return true;
    if (same_block && (earlier.tick < order_of(warp->block).barrier || earlier.tick == LAST_TICK)) return true;
    const WarpOrder& order = order_of(warp);
    if (same_block && earlier.tick < order.tile_synced[(earlier.thread & ((1u << checker->block_bits) - 1)) / WARP])
        return true;
    if (apart < WARP) {
        // A shuffle or vote moves no memory, but a load that came before it has certainly finished.
        if (earlier.tick < (is_read ? order.converged : order.synced)) return true;
        if (order.has_pairs && earlier.tick < order.pairs[thread % WARP][earlier.thread % WARP]) return true;
    }
    return order.acquired && earlier.tick <= published(checker, earlier.thread, same_block ? IN_BLOCK : ON_DEVICE);
}

INLINE void fence(Warp* warp, Scope scope) {
    BlockOrder& block = order_of(warp->block);
    order_of(warp).fenced[scope] = block.tick, order_of(warp).barrier_at_fence[scope] = block.barrier;
}

// An atomic or volatile write releases what its warp had done by its last fence, and what a barrier had shown it.
INLINE void release(Warp* warp) {
    const Checker* checker = warp->worker->checker;
    BlockOrder& block = order_of(warp->block);
    const WarpOrder& order = order_of(warp);
    for (u32 scope = 0; scope < SCOPES; scope++) {
        auto raise = [&](const Warp* whose, u32 to) {
            u32& known = published(checker, thread_of(whose, 0), scope);
            known = larger(known, to);
        };
        if (order.fenced[scope]) raise(warp, order.fenced[scope]);
        u32 by_all = larger(larger(order.barrier_at_fence[scope], 1u) - 1, block.fenced[scope]);
        if (by_all > block.published[scope]) EACH_WARP(other, warp->block)
        raise(other, block.published[scope] = by_all);
    }
}

INLINE void pass_barrier(Block* block) {
    BlockOrder& order = order_of(block);
    bool acquired = false;
    EACH_WARP(warp, block)
    {
        acquired |= order_of(warp).acquired;
        for (u32 scope = 0; scope < UNFENCED; scope++)
            order.fenced[scope] = larger(order.fenced[scope], order_of(warp).fenced[scope]);
    }
    EACH_WARP(warp, block)
    order_of(warp).acquired = acquired;
    order.barrier = tick(order), order.barrier_site = 0;
}

INLINE void pass_tile_barrier(Block* block, Mask warps) {
    u32 now = tick(order_of(block));
    EACH_LANE(one, warps) EACH_LANE(other, warps) order_of(block).warps[one].tile_synced[other] = now;
}

INLINE void sync_lanes(Warp* warp, Mask lanes) {
    WarpOrder& order = order_of(warp);
    if (!(warp->alive & ~lanes)) return void(order.synced = order.converged);
    if (!order.has_pairs) __builtin_memset(order.pairs, 0, sizeof order.pairs), order.has_pairs = true;
    Lanes<u32> heard = choose(lanes, Lanes<u32>(order.converged), Lanes<u32>(0));
    EACH_LANE(lane, lanes) heard = __builtin_elementwise_max(heard, read<Lanes<u32>>(order.pairs[lane]));
    EACH_LANE(lane, lanes) write(order.pairs[lane], heard);
}
