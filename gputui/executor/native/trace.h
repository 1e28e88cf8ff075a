// Notes a sample of the accesses, for cache.cpp to replay: all that one SM does, and all that touch a few lines.
#pragma once
#include "coalesce.h"

constexpr u32 WAVE_SHIFT = 40;
constexpr u64 LOCAL_LINES = 1ull << 56;

// The golden ratio spreads the chosen lines evenly over runs and strides alike. executor/caches.py has the twin of
// this.
INLINE Mask sampled(Lanes<u32> addresses, u32 below) { return where((addresses >> LINE_BITS) * 0x9E3779B1u < below); }

OUT_OF_LINE void note(Warp* warp, Trace& trace, u64& noted, u32 site, const u64* lane_addresses, Mask mask) {
    const Block* block = warp->block;
    const Site& what = warp->worker->launch->sites[site];
    const Region& region = warp->worker->patterns[site].region;
    Lanes<u64> addresses = read<Lanes<u64>>(lane_addresses) + (region.physical - region.address);
    u32 identity = block->turn * block->warp_count + warp->number, span = ~(ALL << (what.width * what.parts + 3) / 4);
    if (region.space == LOCAL) {
        u64 slot = block->turn % warp->worker->launch->resident * block->warp_count + warp->number;
        addresses = LOCAL_LINES + (slot << 32) + (addresses >> 2) * LINE + Lanes<u64> LANE_NUMBERS * 4, span = 1;
    }
    Lanes<u32> words = span << (convert<u32>(addresses) >> 2 & 31);
    u64 moment = block->wave << WAVE_SHIFT | (warp->cycles - block->started);
    while (mask && noted < trace.per_warp && trace.size < trace.capacity) {
        u64 line = addresses[first(mask)] >> LINE_BITS;
        Mask members = where(addresses >> LINE_BITS == line) & mask;
        u32 touched = __builtin_reduce_or(choose(members, words, Lanes<u32>(0)));
        trace.accesses[trace.size++] = {moment, u64(identity) << 32 | site, line, touched};
        mask &= ~members, noted++;
    }
}

INLINE void trace(Warp* warp, u32 site, const u64* addresses, AccessPatternCache& pattern) {
    Worker* worker = warp->worker;
    if (warp->block->watched && warp->noted_l1 < worker->l1.per_warp)
        note(warp, worker->l1, warp->noted_l1, site, addresses, pattern.mask);
    if (pattern.region.space == LOCAL) return;
    u64 lowest = addresses[first(pattern.mask)] - pattern.earliest + pattern.region.physical;
    pattern.lowest_inverted = larger(pattern.lowest_inverted, ~lowest);
    pattern.highest = larger(pattern.highest, lowest + pattern.region.size - pattern.leeway);
    Lanes<u32> physical =
        convert<u32>(read<Lanes<u64>>(addresses)) + u32(pattern.region.physical - pattern.region.address);
    if (Mask chosen = sampled(physical, worker->launch->sampled_below) & pattern.mask)
        note(warp, worker->l2, warp->noted_l2, site, addresses, chosen);
}
