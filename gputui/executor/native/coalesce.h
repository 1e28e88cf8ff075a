// What one warp's request costs the memory system, by each generation's rules.
// Offsets are in bytes, from a 128-byte boundary. A generation is its compute capability times ten.
#pragma once
#include "lanes.h"

struct Cost {
    u32 sectors, lines, passes;
};

constexpr u32 SECTOR_BITS = 5, SECTOR = 1 << SECTOR_BITS, LINE_BITS = 7, LINE = 1 << LINE_BITS, BANKS = 32;
constexpr u32 HALF_WARP = 16, TAGS_PER_PASS = 4;

#define EACH_GROUP(members, mask, size)                            \
    for (u32 start_ = 0; start_ < WARP; start_ += (size))          \
        if (Mask members = (mask) & ALL >> (WARP - (size)) << start_)

// Whether neighbouring lanes, at this distance, always ask for the same address.
INLINE bool paired(Lanes<i32> offsets, Mask mask, u32 distance) {
    EACH_LANE(lane, mask) if (mask >> (lane ^ distance) & 1 && offsets[lane] != offsets[lane ^ distance]) return false;
    return true;
}

INLINE u32 longest_queue(Lanes<i32> words, Mask mask) {
    u8 queued[BANKS] = {}, longest = 0;
    EACH_LANE(lane, mask) longest = larger(longest, ++queued[words[lane] & (BANKS - 1)]);
    return longest;
}

// A pass serves one word from each bank, to any number of lanes. Wide accesses go by half or quarter warps,
// and loads by twice as many lanes if those agree in pairs.
INLINE u32 bank_passes(Lanes<i32> offsets, Mask mask, u32 bytes, bool broadcasts, bool loads) {
    u32 group = bytes <= 4 ? WARP : LINE / bytes, passes = 0;
    if (group < WARP && loads && (paired(offsets, mask, 1) || paired(offsets, mask, 2))) group *= 2;
    EACH_GROUP(members, mask, group)
    passes += longest_queue(offsets >> 2, broadcasts ? leaders(offsets >> 2, members) : members);
    return passes;
}

// Kepler's banks are 8 bytes wide: words 32 apart in an aligned run of 64 come in one pass.
INLINE u32 wide_bank_passes(Lanes<i32> offsets, Mask mask, u32 bytes) {
    Lanes<i32> rows = offsets >> 2 & ~32;
    u32 passes = 0;
    EACH_GROUP(members, mask, bytes > 8 ? HALF_WARP : WARP) passes += longest_queue(rows, leaders(rows, members));
    return passes;
}

// The first generation has 16 banks. A pass broadcasts one word, and serves one lane from each other bank.
INLINE u32 narrow_bank_passes(Lanes<i32> offsets, Mask mask, u32 bytes) {
    Lanes<i32> words = offsets >> 2;
    u32 passes = 0;
    EACH_GROUP(waiting, mask, HALF_WARP) {
        for (; waiting; passes++) {
            i32 broadcast = words[first(waiting)];
            u32 busy = 1 << (broadcast & 15);
            waiting &= ~where(words == broadcast);
            EACH_LANE(lane, waiting) {
                u32 bank = 1 << (words[lane] & 15);
                if (!(busy & bank)) busy |= bank, waiting &= ~(1u << lane);
            }
        }
    }
    return passes * larger(bytes / 4, 1u);
}

INLINE Cost shared_cost(u32 generation, Lanes<i32> offsets, Mask mask, u32 bytes, bool broadcasts, bool loads) {
    if (generation < 20) return {0, 0, narrow_bank_passes(offsets, mask, bytes)};
    if (generation / 10 == 3 && broadcasts) return {0, 0, wide_bank_passes(offsets, mask, bytes)};
    return {0, 0, bank_passes(offsets, mask, bytes, broadcasts, loads)};
}

// 1.0 and 1.1: a half-warp with lane k on word k of an aligned segment is one transaction. Any other is sixteen.
INLINE Cost in_sequence_cost(Lanes<i32> offsets, Mask mask, u32 bytes) {
    Lanes<i32> bases = offsets - (Lanes<i32> LANE_NUMBERS & i32(HALF_WARP - 1)) * i32(bytes);
    u32 segment = HALF_WARP * bytes, sectors = 0, transactions = 0;
    EACH_GROUP(members, mask, HALF_WARP) {
        i32 base = bases[first(members)];
        bool coalesced = bytes >= 4 && !(base & (smaller(segment, LINE) - 1)) && !(where(bases != base) & members);
        sectors += coalesced ? segment / SECTOR : HALF_WARP;
        transactions += coalesced ? larger(segment / LINE, 1u) : HALF_WARP;
    }
    return {sectors, transactions, transactions};
}

// 1.2 and 1.3: one transaction for each segment that a half-warp touches, halved while only one half is used.
INLINE Cost segment_cost(Lanes<i32> offsets, Mask mask, u32 bytes) {
    i32 bits = bytes == 1 ? 5 : bytes == 2 ? 6 : 7;
    u32 sectors = 0, transactions = 0;
    EACH_GROUP(members, mask, HALF_WARP) {
        EACH_LANE(lane, leaders(offsets >> bits, members)) {
            auto within = [&](i32 shift) { return where(offsets >> shift == offsets[lane] >> shift) & members; };
            sectors += within(5) == within(bits) ? 1 : within(6) == within(bits) ? 2 : 4;
            transactions++;
        }
    }
    return {sectors, transactions, transactions};
}

// Fermi and Kepler replay a request for each line. Fermi's loads go through the L1, and so move whole lines.
INLINE Cost replayed_cost(Lanes<i32> offsets, Mask mask, u32 bytes, bool whole_lines) {
    u32 sectors = 0, lines = 0;
    EACH_GROUP(members, mask, bytes <= 4 ? WARP : LINE / bytes) {
        sectors += count(leaders(offsets >> SECTOR_BITS, members));
        lines += count(leaders(offsets >> LINE_BITS, members));
    }
    return {whole_lines ? lines * (LINE / SECTOR) : sectors, lines, lines};
}

// From Pascal on, only the sectors touched are moved. The L1 has the same banks as shared memory.
INLINE Cost sector_cost(Lanes<i32> offsets, Mask mask, u32 bytes) {
    u32 sectors = count(leaders(offsets >> SECTOR_BITS, mask)), lines = count(leaders(offsets >> LINE_BITS, mask));
    u32 passes = lines == 1 && bytes <= 4 ? 1 : bank_passes(offsets, mask, bytes, true, true);
    return {sectors, lines, larger(passes, (lines + TAGS_PER_PASS - 1) / TAGS_PER_PASS)};
}

OUT_OF_LINE Cost global_cost(u32 generation, const Lanes<i32>& offsets, Mask mask, u32 bytes, bool loads) {
    if (generation < 12) return in_sequence_cost(offsets, mask, bytes);
    if (generation < 20) return segment_cost(offsets, mask, bytes);
    if (generation < 50) return replayed_cost(offsets, mask, bytes, generation < 30 && loads);
    return sector_cost(offsets, mask, bytes);
}

// The same word of every lane lies side by side, so lanes that agree on the index are coalesced.
INLINE Cost local_cost(u32 generation, Lanes<i32> offsets, Mask mask, u32 bytes, bool loads) {
    Cost cost = global_cost(generation, (offsets >> 2) * LINE + Lanes<i32> LANE_NUMBERS * 4, mask, 4, loads);
    u32 words = larger(bytes / 4, 1u);
    return {cost.sectors * words, cost.lines * words, cost.passes * words};
}

OUT_OF_LINE Cost cost_of(u32 generation, const Site& site, const AccessPatternCache& pattern, i32 phase) {
    auto offsets = convert<i32>(read<Lanes<u64>>(pattern.offsets)) + phase;
    Mask mask = pattern.mask;
    u32 bytes = site.width * site.parts;
    switch (pattern.region.space) {
    case SHARED:
        return shared_cost(generation, offsets, mask, bytes, site.access != ATOMIC || site.combines,
                           site.access == LOAD);
    case LOCAL: return local_cost(generation, offsets, mask, bytes, site.access == LOAD);
    case CONSTANT: return {0, 0, count(leaders(offsets, mask))};  // Its cache answers one address at a time.
    default: return global_cost(generation, offsets, mask, bytes, site.access == LOAD);
    }
}
