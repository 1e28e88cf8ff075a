// Warps run one after another here, so none waits for a lock or a flag. This adds up the waits that a GPU would have.
#pragma once
#include "lanes.h"

OUT_OF_LINE void hand_over(Warp* warp, u64 role, u64 address, bool changed) {
    Worker* worker = warp->worker;
    Block* block = warp->block;
    Handover& at = worker->launch->handovers[(address * 0x9E3779B97F4A7C15ull >> 32) % HANDOVERS];
    u64 latency = worker->launch->handover_cycles, identity = block->turn * block->warp_count + warp->number + 1;
    worker->all_turns += role == KEEPS_EXTREME;  // Most change nothing, but all are in the queue.
    if (!changed) {
        if (role == WAITS && at.address == address && at.cycles >= block->chain)
            block->chain = at.cycles, block->joined_chain = warp->cycles;
        return;
    }
    if (at.address != address) at = {address};
    if (role == LOCKS || role == UPDATES_BY_RETRY || (role == KEEPS_EXTREME && at.last_warp != identity)) {
        at.cycles += latency, at.turns++, worker->all_turns++;
        at.last_warp = identity, at.taken_at = role == LOCKS ? warp->cycles : 0;
    } else if (at.taken_at) {
        at.cycles += larger(warp->cycles, at.taken_at) - at.taken_at, at.taken_at = 0;
    } else if (role != KEEPS_EXTREME) {
        u64 since = block->chain ? larger(warp->cycles, block->joined_chain) - block->joined_chain : 0;
        at.cycles = larger(at.cycles, block->chain + since + latency);
    }
    if (at.cycles > worker->longest_chain) worker->longest_chain = at.cycles, worker->chain_turns = at.turns;
}

// For a load or a store. A warp that watches several flags at once need not wait for each in turn.
OUT_OF_LINE void note_flag(Warp* warp, const Site& site, const AccessPatternCache& pattern, const u64* addresses) {
    u64 address = addresses[first(pattern.mask)];
    if (pattern.region.space > MAPPED || where(read<Lanes<u64>>(addresses) != address) & pattern.mask) return;
    hand_over(warp, site.role, address - pattern.region.address + pattern.region.physical, site.access == STORE);
}
