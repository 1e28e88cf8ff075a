// Replays traced accesses, in the order of the warps' clocks, through a set-associative cache of sectored lines.
#include "coalesce.h"

INLINE bool is_earlier(const CacheAccess& a, const CacheAccess& b) {
    return a.moment != b.moment ? a.moment < b.moment
           : a.who != b.who     ? a.who < b.who
           : a.line != b.line   ? a.line < b.line
                                : a.words < b.words;
}

// A merge sort. Traces come in long runs that are in order already.
static void sort(CacheAccess* accesses, u64 size, CacheAccess* spare) {
    if (size < 2) return;
    u64 half = size / 2;
    sort(accesses, half, spare), sort(accesses + half, size - half, spare);
    if (!is_earlier(accesses[half], accesses[half - 1])) return;
    __builtin_memcpy(spare, accesses, half * sizeof *spare);
    CacheAccess *left = spare, *right = accesses + half, *out = accesses;
    while (left < spare + half) *out++ = right < accesses + size && is_earlier(*right, *left) ? *right++ : *left++;
}

// Widens a mask of words to whole pieces of so many bytes.
INLINE u32 whole(u32 words, u32 bytes) {
    u32 result = 0;
    for (u32 start = 0; start < 32; start += bytes / 4)
        if (u32 piece = ALL >> (32 - bytes / 4) << start; words & piece) result |= piece;
    return result;
}

INLINE u32 dram_bytes(const Cache* cache, u32 words) {
    return words ? larger<u32>(count(whole(words, cache->burst)) * 4, cache->lone_burst) : 0;
}

// Moves the line to the front of its set, in place of the least recently used if it is absent. Returns that one.
INLINE Way bring(Cache* cache, u64 line, Way*& front) {
    u64 mixed = line * 0x9E3779B97F4A7C15ull;
    front = cache->ways + ((mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9ull >> 32) % cache->sets * WAYS;
    u32 age = 0;
    while (age < WAYS - 1 && front[age].line != line) age++;
    Way found = front[age];
    for (; age; age--) front[age] = front[age - 1];
    *front = found.line == line ? found : Way{line};
    return found.line == line ? Way{} : found;
}

// `results` has a row for each site, and `spare` room for half the accesses.
EXPORT void gputui_replay(Cache* cache, const Site* sites, CacheAccess* accesses, u64 size, CacheAccess* spare,
                          Misses* results) {
    sort(accesses, size, spare);
    bool waiting = false;
    for (CacheAccess* access = accesses; access < accesses + size; access++) {
        u32 site = access->who, words = access->words, sectors = whole(words, SECTOR);
        Misses& result = results[site];
        Way* way;
        Way evicted = bring(cache, access->line, way);
        if (access == accesses || access[-1].moment != access->moment || access[-1].who != access->who)
            result.requests++, waiting = false;
        result.lines++, result.sectors += count(sectors) / 8;
        result.present_sectors += count(sectors & whole(way->valid, SECTOR)) / 8;
        result.written += dram_bytes(cache, evicted.dirty);
        result.fetched +=
            dram_bytes(cache, whole(evicted.dirty, SECTOR) & ~evicted.valid);  // A part of a sector needs the rest.

        u32 missing = sites[site].access == STORE ? 0 : sectors & ~way->valid;
        if (missing) {
            result.missed_lines++, result.missed_sectors += count(whole(missing, cache->fill) & ~way->valid) / 8;
            result.fetched += dram_bytes(cache, way->valid | missing) - dram_bytes(cache, way->valid);
            way->valid |= whole(missing, cache->fill), way->filled = access->moment;
        }
        if (way->filled == access->moment && !waiting) result.waits++, waiting = true;
        if (sites[site].access != LOAD) way->valid |= words, way->dirty |= words;
    }
}
