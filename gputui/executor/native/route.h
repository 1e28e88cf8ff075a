// Takes a request from addresses to host bytes: checks every lane against its allocation, and counts the cost.
#pragma once
#include "handover.h"
#include "inspect.h"
#include "trace.h"

INLINE LanePattern lane_pattern(Lanes<u64> offsets, u64 bytes) {
    constexpr Mask WITHIN_EIGHTS = 0xFEFEFEFE;
    Lanes<u64> steps = offsets - from_lane_below(offsets);
    Mask jumps = where(steps != bytes);
    return jumps == 1                             ? CONTIGUOUS
           : !(jumps & WITHIN_EIGHTS)             ? RUNS_OF_EIGHT
           : !(where(steps != 0) & WITHIN_EIGHTS) ? EIGHTS_ALIKE
                                                  : SCATTERED;
}

// Where an access that leaves its array may go without harm. Null if a GPU would fault too.
INLINE Region* margin_at(Warp* warp, u32 site, const u64* addresses, u32 lane, u64 bytes) {
    Region& margin = warp->worker->patterns[site].margin;
    if (margin.size && addresses[lane] - margin.address <= margin.size - bytes) return &margin;
    auto found = (const Region*)serve(warp, FIND_MARGIN, site, 1u << lane, addresses);
    return found ? &(margin = *found) : nullptr;
}

// Adds `requests` of the cached pattern to the site's counts. Returns where their cost is kept.
INLINE u64 count_requests(Worker* worker, u32 site, u64 lowest, u64 requests) {
    AccessPatternCache& pattern = worker->patterns[site];
    // Only Kepler's banks care where in a pair of lines a pattern lies.
    u64 space = pattern.region.space, generation = worker->launch->generation;
    u64 wide = space == SHARED && generation - 30 < 10,
        phase = lowest & ((space <= MAPPED || wide ? LINE << wide : 4) - 1);
    u64 kept = phase >> wide;
    if (!pattern.passes[kept]) {
        Cost cost = cost_of(generation, worker->launch->sites[site], pattern, phase);
        pattern.sectors[kept] = cost.sectors, pattern.lines[kept] = cost.lines, pattern.passes[kept] = cost.passes;
    }
    Traffic& traffic = worker->traffic[site * SPACES + space];
    traffic.requests += requests, traffic.lanes += requests * count(pattern.mask),
        traffic.passes += requests * pattern.passes[kept];
    if (space <= LOCAL)
        traffic.sectors += requests * pattern.sectors[kept], traffic.lines += requests * pattern.lines[kept];
    return kept;
}

// Counts what went by the site's shortcut, and closes that.
OUT_OF_LINE void count_hits(Worker* worker, u32 site) {
    Shortcut& shortcut = worker->shortcuts[site];
    for (u64 phase = 0; phase < LINE; phase += worker->launch->sites[site].align)
        if (u64& hits = shortcut.hits[phase]) count_requests(worker, site, phase, hits), hits = 0;
    shortcut.armed = worker->patterns[site].has_hits = 0;
}

// Caches the pattern of the lowest lane of `mask` and all that share its region. Returns false after a fault.
OUT_OF_LINE bool learn(Warp* warp, u32 site, const u64* lane_addresses, Mask mask) {
    const Launch* launch = warp->worker->launch;
    const Site& what = launch->sites[site];
    AccessPatternCache& pattern = warp->worker->patterns[site];
    Region& region = pattern.region;
    u32 lane = first(mask);
    u64 lowest = lane_addresses[lane], bytes = what.width * what.parts;
    if (pattern.has_hits) count_hits(warp->worker, site);
    pattern.mask = 0;
    auto fits = [&](const Region* in) {
        return in && lowest - in->address < in->size && lowest - in->address + bytes <= in->size;
    };
    if (!fits(&region)) {
        Region* other = region_at(launch, lowest);
        if (!fits(other)) other = margin_at(warp, site, lane_addresses, lane, bytes);
        if (!other) return fault(warp, WILD_ADDRESS, site, lane, lowest), false;
        if (other->space == CONSTANT && what.access != LOAD) return fault(warp, READ_ONLY, site, lane, lowest), false;
        if (!(other->touched >> what.access & 1))
            __atomic_fetch_or(&other->touched, 1 << what.access, __ATOMIC_RELAXED);
        region = *other;
    }

    auto addresses = read<Lanes<u64>>(lane_addresses);
    mask &= where(addresses - region.address <= region.size - bytes);
    if (Mask askew = mask & where((convert<u32>(addresses) & u32(what.align - 1)) != 0))
        return fault(warp, MISALIGNED, site, first(askew), lane_addresses[first(askew)]), false;

    auto offsets = choose(mask, addresses - lowest, Lanes<u64>(0));
    i64 least = __builtin_reduce_min(convert<i64>(offsets)), most = __builtin_reduce_max(convert<i64>(offsets));
    pattern.earliest = region.address - least, pattern.leeway = region.size - bytes - (most - least);
    write(pattern.offsets, offsets);
    if (region.space == LOCAL)
        offsets += choose(mask, (Lanes<u64> LANE_NUMBERS - lane) * launch->local_size, Lanes<u64>(0));
    write(pattern.host_offsets, offsets);
    __builtin_memset(pattern.passes, 0, sizeof pattern.passes);
    pattern.lanes = lane_pattern(offsets, what.width), pattern.mask = mask;
    return true;
}

OUT_OF_LINE void keep_example(Example& example, const AccessPatternCache& pattern, const u64* addresses, u64 sectors,
                              u64 passes) {
    if (sectors + passes <= example.sectors + example.passes) return;
    const Region& region = pattern.region;
    u64 start = region.space == SHARED ? region.host : region.physical % LINE;
    example = {region.space, sectors, passes, pattern.mask};
    write(example.offsets, choose(pattern.mask, read<Lanes<u64>>(addresses) - region.address + start, Lanes<u64>(0)));
}

OUT_OF_LINE void mark_granules(const AccessPatternCache& pattern, const u64* addresses) {
    Lanes<u32> granules = convert<u32>((read<Lanes<u64>>(addresses) - pattern.region.address) >> GRANULE_BITS);
    for (Mask left = pattern.mask; left; left &= where(granules != granules[first(left)]))
        if (u8& flag = pattern.region.granules[granules[first(left)]]; !flag) flag = true;
}

// Routes the lowest lane of `mask` and all that share its region, and leaves them in the site's cached pattern.
// Returns where the lowest lane's bytes lie, or null after a fault.
OUT_OF_LINE u8* route(Warp* warp, u32 site, const u64* addresses, Mask mask) {
    Worker* worker = warp->worker;
    const Site& what = worker->launch->sites[site];
    AccessPatternCache& pattern = worker->patterns[site];
    u64 lowest = addresses[first(mask)];
    bool as_before = mask == pattern.mask && lowest - pattern.earliest <= pattern.leeway &&
                     !(lowest & (what.align - 1)) &&
                     !(where(read<Lanes<u64>>(addresses) - lowest != read<Lanes<u64>>(pattern.offsets)) & mask);
    if (!as_before && !learn(warp, site, addresses, mask)) return nullptr;

    u64 kept = count_requests(worker, site, lowest, 1);
    if (Example* examples = warp->block->examples)
        keep_example(examples[site], pattern, addresses, pattern.sectors[kept], pattern.passes[kept]);
    if (pattern.region.space <= LOCAL) {
        trace(warp, site, addresses, pattern);
        if (what.role && what.access != ATOMIC) note_flag(warp, what, pattern, addresses);
        if (pattern.region.granules) mark_granules(pattern, addresses);
    }
    return host_address(warp, pattern.region, first(mask), lowest);
}

#define EACH_ROUTE(start, pattern, warp, site, addresses, lanes) \
    const AccessPatternCache& pattern = (warp)->worker->patterns[site]; \
    u8* start;                                                 \
    for (Mask left_ = (lanes); left_ && (start = route(warp, site, addresses, left_)); left_ &= ~pattern.mask)
