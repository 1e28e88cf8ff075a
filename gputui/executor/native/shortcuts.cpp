// Opens a site's shortcut, by which the second tier's code repeats a pattern that has been checked and priced.
#include "route.h"

constexpr u64 NO_SHAPE = ~0ull, GRANULE = 1 << GRANULE_BITS;

// Eight lanes that lie within a line's length touch no line but those of their two ends.
INLINE bool place_probes(Shortcut& shortcut, const AccessPatternCache& pattern, i64& least, i64& most) {
    for (u32 eight = 0; eight < 4; eight++) {
        Mask members = pattern.mask & 0xFFu << 8 * eight;
        i64 low = members ? pattern.offsets[first(members)] : 0, high = low;
        EACH_LANE(lane, members)
        low = smaller<i64>(low, pattern.offsets[lane]), high = larger<i64>(high, pattern.offsets[lane]);
        if (high - low > LINE) return false;
        u64 to_physical = pattern.region.physical - pattern.region.address;
        shortcut.probes[2 * eight] = low + to_physical, shortcut.probes[2 * eight + 1] = high + to_physical;
        least = smaller(least, low), most = larger(most, high);
    }
    return true;
}

// A granule of managed memory must be flagged by the usual way, so the shortcut ends with those just touched.
INLINE bool keep_to_granules(Shortcut& shortcut, const Region& region, u64 lowest, i64 least, i64 most) {
    u64 start = (lowest + least - region.address) & -GRANULE, end = (lowest + most - region.address) | (GRANULE - 1);
    if (end - start >= GRANULE) return false;
    u64 last = smaller(shortcut.earliest + shortcut.leeway, region.address + end - most);
    shortcut.earliest = larger(shortcut.earliest, region.address + start - least),
    shortcut.leeway = last - shortcut.earliest;
    return true;
}

// Follows an access that went the usual way. A shape must come twice in a row, so that scattered accesses pay little.
EXPORT void gputui_arm(Warp* warp, u32 site, u64 lowest, Mask mask, u64 shape, u32 expected) {
    Shortcut& shortcut = warp->worker->shortcuts[site];
    AccessPatternCache& pattern = warp->worker->patterns[site];
    const Region& region = pattern.region;
    if (shape == NO_SHAPE || (shortcut.armed == shape && !region.granules)) return;
    bool has_repeated = shortcut.candidate == shape;
    shortcut.candidate = shape, shortcut.armed = 0;
    if (!has_repeated || pattern.mask != mask ||
        (expected == GLOBAL ? region.space > MAPPED : region.space != expected))
        return;

    i64 least = 0, most = 0;
    shortcut.earliest = pattern.earliest, shortcut.leeway = pattern.leeway,
    shortcut.to_host = region.host - region.address;
    if (expected == GLOBAL && !place_probes(shortcut, pattern, least, most)) return;
    if (region.granules && !keep_to_granules(shortcut, region, lowest, least, most)) return;
    for (u32 eight = 0; eight < 4; eight++) shortcut.eights[eight] = pattern.host_offsets[8 * eight];
    bool is_whole = warp->worker->launch->sites[site].access == LOAD || mask == ALL;
    shortcut.lanes = !is_whole ? SCATTERED : pattern.lanes == CONTIGUOUS ? RUNS_OF_EIGHT : pattern.lanes;
    shortcut.armed = shape, pattern.has_hits = true;
}
