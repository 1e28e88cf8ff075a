// For the checker: looks at every lane of a request before it is made. executor/checker/ puts the findings into words.
#pragma once
#include "order.h"
#include "regions.h"

constexpr u64 NOWHERE = 0xDEAD0000, NOWHERE_SIZE = 1 << 16, MOST_BAD_REQUESTS = 1 << 20;
enum Plane { WRITER, READER, SECOND_READER, PLANES };

// Counts a finding, and keeps the first example of each that differs in its site or its `variety`.
OUT_OF_LINE Finding* find(Warp* warp, FaultKind kind, u32 site, u32 lane, u64 variety = 0, u64 a = 0, u64 b = 0) {
    Checker* checker = warp->worker->checker;
    Finding *finding = checker->findings, *end = finding + checker->finding_count;
    while (finding < end && (finding->fault.kind != kind || finding->fault.site != site || finding->variety != variety))
        finding++;
    if (finding == end && checker->finding_count + 1 < checker->finding_capacity)
        checker->finding_count++,
            *finding = {{kind, site, warp->block->number, warp->number * WARP + lane, {a, b}}, variety};
    finding->count++;
    return finding;
}

// Keeps a record for each cell of the shadow. Cells are as large as the accesses so far allow.
OUT_OF_LINE bool make_cells(Shadow& shadow, u64 size, u32 grain_bits) {
    u64 cells = (size >> grain_bits) + 1;
    auto records = (Record*)calloc(PLANES * cells, sizeof(Record)), old = (Record*)shadow.records;
    if (!records) return false;
    for (u64 plane = 0; old && plane < PLANES; plane++)
        for (u64 cell = 0; cell < cells; cell++)
            if (Record record = old[plane * shadow.cells + (cell >> (shadow.grain_bits - grain_bits))]; record.tick)
                records[plane * cells + cell] = record;
    free(old);
    shadow.records = records, shadow.cells = cells, shadow.grain_bits = grain_bits;
    return true;
}

struct Request {
    Warp* warp;
    u32 site;
    const Site& what;
    const SiteNotes& notes;
    const u64* addresses;
    Mask mask;
    const u8* values;  // A store's.

    // Whether a lane stores what lies at `bytes`, whose parts are `step` apart.
    bool stores(u32 lane, const u8* bytes, u64 step) const {
        for (u64 part = 0; part < what.parts; part++)
            for (u64 byte = 0; byte < what.width; byte++)
                if (values[(part * WARP + lane) * what.width + byte] != bytes[part * step + byte]) return false;
        return true;
    }

    // The load, as its peer plus one, with which this thread has just read the address that it now changes.
    u32 peeked(u32 lane) const {
        const WarpOrder& order = order_of(warp);
        for (u32 back = 1; back <= smaller(order.peeks_made, PEEKS); back++)
            if (const Peek& peek = order.peeks[(order.peeks_made - back) % PEEKS];
                peek.mask >> lane & 1 && peek.addresses[lane] == addresses[lane])
                return peek.peer + 1;
        return 0;
    }

    // Whether the warp's latest run of a load had `reader` read what `lane` now writes.
    bool read_in_this_pass(u32 peer, u32 reader, u32 lane) const {
        const WarpOrder& order = order_of(warp);
        for (u32 back = 1; back <= smaller(order.peeks_made, PEEKS); back++)
            if (const Peek& peek = order.peeks[(order.peeks_made - back) % PEEKS]; peek.peer == peer)
                return peek.mask >> reader & 1 && peek.addresses[reader] == addresses[lane];
        return false;
    }
};

INLINE Mode mode_of(const Request& request, u32 lane, const Region& region) {
    const Site& what = request.what;
    u64 traits = request.notes.traits;
    bool shared = region.space == SHARED;
    if (traits >> UPDATES & 1 && !order_of(request.warp).just_fenced) return VOLATILE;
    if (what.access == ATOMIC || (traits >> IS_VOLATILE & 1 && (!shared || traits >> IS_SIGNAL & 1)))
        return INDIVISIBLE;
    if (traits >> IS_VOLATILE & 1) return VOLATILE;
    if (what.access == LOAD) return PLAIN;
    bool constant = traits >> STORES_CONSTANT & 1;
    if (constant && order_of(request.warp).just_fenced)
        return INDIVISIBLE;  // A lock or flag, released by a plain store.
    bool idle = !constant && !shared &&
                request.stores(lane, host_address(request.warp, region, lane, request.addresses[lane]), what.width);
    return idle && request.peeked(lane) ? HARMLESS : PLAIN;  // It puts back what it has read.
}

OUT_OF_LINE void race(const Request& request, u32 lane, const Region& region, Record mine, Record other,
                      bool other_wrote, Circumstance circumstance) {
    Warp* warp = request.warp;
    u32 other_lane = other.thread % WARP;
    bool same_warp = (mine.thread ^ other.thread) < WARP, same_value = false;
    if (other_wrote && request.what.access == STORE) {
        bool together = same_warp && other_lane < lane && request.mask >> other_lane & 1 &&
                        request.addresses[other_lane] == request.addresses[lane];
        same_value =
            together
                ? request.stores(lane, request.values + other_lane * request.what.width, WARP * request.what.width)
                : request.stores(lane, host_address(warp, region, lane, request.addresses[lane]), request.what.width);
    }
    bool unfenced = order_of(warp).acquired && other.tick <= published(warp->worker->checker, other.thread, UNFENCED);
    bool same_pass = same_warp && !other_wrote && request.read_in_this_pass(other.peer, other_lane, lane);
    if (!circumstance)
        circumstance = unfenced ? UNFENCED_LOCK : same_value ? SAME_VALUE : same_pass ? SAME_PASS : ORDINARY;
    Distance distance = same_warp                                                           ? SAME_WARP
                        : (mine.thread ^ other.thread) >> warp->worker->checker->block_bits ? OTHER_BLOCK
                                                                                            : SAME_BLOCK;
    Conflict conflict = {u8(mine.mode), u8(other.mode), other_wrote, u8(distance), u16(circumstance), u16(other.peer)};
    find(warp, RACE, request.site, lane, read<u64>(&conflict), request.addresses[lane], other.thread);
}

// Whether a record is of an asynchronous copy for which its warp has not waited.
INLINE bool is_on_its_way(const Warp* warp, Record written) {
    const Checker* checker = warp->worker->checker;
    if (!written.tick || written.tick == LAST_TICK || !(checker->peer_traits[written.peer] >> IS_ASYNC & 1))
        return false;
    return written.tick >=
           order_of(warp->block).warps[(written.thread & ((1u << checker->block_bits) - 1)) / WARP].landed;
}

INLINE void compare(const Request& request, u32 lane, const Region& region, Shadow& shadow, u64 offset, u64 bytes) {
    Warp* warp = request.warp;
    Record mine = {order_of(warp->block).tick, u32(mode_of(request, lane, region)), u32(request.notes.peer),
                   thread_of(warp, lane)};
    bool reported = false;
    auto clashes = [&](Record other, bool wrote) {
        if (ordered(warp, mine.thread, other, !wrote)) return false;
        const Checker* checker = warp->worker->checker;
        bool atomic = mine.mode == INDIVISIBLE && other.mode == INDIVISIBLE;
        bool out_of_scope = (request.notes.traits | checker->peer_traits[other.peer]) >> BLOCK_SCOPED & 1 &&
                            (mine.thread ^ other.thread) >> checker->block_bits;
        if (!reported && (!atomic || out_of_scope))
            race(request, lane, region, mine, other, wrote, atomic ? OUT_OF_SCOPE : ORDINARY), reported = true;
        return true;
    };
    for (u64 cell = offset >> shadow.grain_bits; cell << shadow.grain_bits < offset + bytes; cell++) {
        Record* writer = (Record*)shadow.records + cell;
        Record &reader = writer[READER * shadow.cells], &second_reader = writer[SECOND_READER * shadow.cells];
        // This run let the threads come one by one, but two that read the lock together would both take it.
        if (request.notes.traits >> TAKES_LOCK & 1 && writer->tick && writer->thread != mine.thread &&
            writer->mode == INDIVISIBLE)
            race(request, lane, region, mine, *writer, true, TEST_THEN_SET);
        if (request.what.access == LOAD && is_on_its_way(warp, *writer)) {
            find(warp, STILL_COPYING, request.site, lane, 0, request.addresses[lane]);
            return;
        }
        bool concurrent = clashes(*writer, true);
        if (request.what.access == LOAD) {
            // Warps run one after another, so the oldest reader stands for all but those of its own warp.
            if (ordered(warp, mine.thread, reader, true))
                reader = mine;
            else if ((reader.thread ^ mine.thread) < WARP)
                second_reader = mine;
            continue;
        }
        // A plain store that an atomic follows still races with other atomics. It is kept aside, under a mode no read
        // has.
        Record aside = second_reader;
        if (aside.mode == HARMLESS) aside.mode = PLAIN;
        clashes(reader, false), clashes(aside, second_reader.mode == HARMLESS);
        if (mine.mode == INDIVISIBLE && writer->tick && writer->mode == PLAIN)
            second_reader = *writer, second_reader.mode = HARMLESS;
        // An atomic that uses its result has seen those before it. Otherwise the oldest stands for them all.
        if (!concurrent || writer->mode != INDIVISIBLE || mine.mode != INDIVISIBLE ||
            request.notes.traits >> ACQUIRES & 1)
            *writer = mine;
    }
}

INLINE void follow(const Request& request, Mask lanes, const Region& region, Shadow& shadow) {
    Warp* warp = request.warp;
    u64 access = request.what.access, bytes = request.what.width * request.what.parts;
    u64 origin = region.address - (region.space == SHARED ? region.host : 0);
    auto offsets = read<Lanes<u64>>(request.addresses) - origin;
    shadow.low[access] = smaller(shadow.low[access], __builtin_reduce_min(choose(lanes, offsets, Lanes<u64>(~0ull))));
    shadow.high[access] =
        larger(shadow.high[access], __builtin_reduce_max(choose(lanes, offsets, Lanes<u64>(0))) + bytes);

    shadow.sites[access] = request.site, shadow.watched |= access != LOAD;
    if (shadow.watched) {
        u32 grain_bits =
            __builtin_ctzll(__builtin_reduce_or(choose(lanes, offsets, Lanes<u64>(0))) | request.what.width | 8);
        u64 size = region.space == SHARED ? warp->worker->launch->shared_size : region.size;
        if ((!shadow.records || grain_bits < shadow.grain_bits) && !make_cells(shadow, size, grain_bits))
            return fault(warp, NO_HOST_MEMORY, request.site, first(lanes));
    }
    if (!shadow.watched && !shadow.written && !shadow.marks) return;
    EACH_LANE(lane, lanes) {
        u64 offset = request.addresses[lane] - origin;
        if (shadow.written && (shadow.written[offset] | shadow.written[offset + bytes - 1]) & UNALLOCATED) {
            find(warp, OUTSIDE_HEAP_BLOCK, request.site, lane, 0, request.addresses[lane]);
            continue;
        }
        if (shadow.watched) compare(request, lane, region, shadow, offset, bytes);
        for (u64 byte = 0; shadow.marks && byte < bytes; byte++) shadow.marks[offset + byte] |= 1 << access;
        if (!shadow.written) continue;
        bool blank = access != STORE && !shadow.written[offset] && !shadow.written[offset + bytes - 1];
        if (blank && !(request.notes.traits >> READS_BLINDLY & 1))
            find(warp, UNINITIALISED, request.site, lane, 0, request.addresses[lane]);
        for (u64 byte = 0; access != LOAD && byte < bytes; byte++) shadow.written[offset + byte] = WRITTEN;
    }
}

INLINE void note_ordering(const Request& request, bool watched) {
    Warp* warp = request.warp;
    WarpOrder& order = order_of(warp);
    u64 access = request.what.access, traits = request.notes.traits;
    if (traits >> ACQUIRES & 1) order.acquired = true;
    if (access == LOAD) {
        if (!watched) return;
        Peek& peek = order.peeks[order.peeks_made++ % PEEKS];
        write(peek.addresses, read<Lanes<u64>>(request.addresses)), peek.mask = request.mask,
                                                                    peek.peer = request.notes.peer;
        return;
    }
    if (access == ATOMIC) EACH_LANE(lane, request.mask) warp->worker->checker->peeks[request.peeked(lane)] = true;
    if (traits >> EXCHANGES & 1) fence(warp, UNFENCED), tick(order_of(warp->block));
    if (access == ATOMIC || traits >> IS_VOLATILE & 1 || order.just_fenced) release(warp);
    order.just_fenced = false;
}

// Returns the lanes whose accesses can be made. The others are reported, and the launch goes on without them.
OUT_OF_LINE Mask inspect(Warp* warp, u32 site, const u64* lane_addresses, Mask mask, const void* values) {
    const Launch* launch = warp->worker->launch;
    Checker* checker = warp->worker->checker;
    const Site& what = launch->sites[site];
    Request request = {warp, site, what, checker->notes[site], lane_addresses, mask, (const u8*)values};
    auto addresses = read<Lanes<u64>>(lane_addresses);
    u64 bytes = what.width * what.parts;
    Mask sound = 0;
    bool watched = false;
    for (Mask left = mask; left;) {
        u32 lane = first(left);
        u64 address = lane_addresses[lane];
        const Region* region = region_at(launch, address);
        FaultKind kind = !region || address - region->address + bytes > region->size ? WILD_ADDRESS
                         : address & (what.align - 1)                                ? MISALIGNED
                         : region->space == CONSTANT && what.access != LOAD          ? READ_ONLY
                                                                                     : NO_FAULT;
        if (kind) {
            if (address - NOWHERE >= NOWHERE_SIZE) {
                Finding* finding =
                    find(warp, kind, site, lane, 0, address, warp->wrapped >> lane & 1 ? warp->wrapped_site + 1 : 0);
                finding->farthest = larger(finding->farthest, address);
            }
            left &= left - 1;
            continue;
        }
        Mask lanes = left & where(addresses - region->address <= region->size - bytes) &
                     where((addresses & (what.align - 1)) == 0);
        left &= ~lanes, sound |= lanes;
        if (region->space == LOCAL || region->space == CONSTANT) continue;
        Shadow& shadow =
            region->space == SHARED ? order_of(warp->block).shared : checker->shadows[region - launch->regions];
        follow(request, lanes, *region, shadow);
        watched |= shadow.watched;
    }
    note_ordering(request, watched);
    // A search that has run off its array would never end.
    if (sound != mask && ++warp->bad_requests > MOST_BAD_REQUESTS) fault(warp, RUNAWAY, site, first(mask & ~sound));
    return sound;
}
