// Lanes take their turns in order, on one host thread. Where the order cannot show, each thread combines its own first.
#include "route.h"

template <class Real> INLINE u64 combine_reals(u32 operation, u64 old_bits, u64 bits) {
    Real old = read<Real>(&old_bits), value = read<Real>(&bits);
    Real result = operation == FADD   ? Real(old + value)
                  : operation == FSUB ? Real(old - value)
                  : old != old        ? value
                  : operation == FMAX ? (value > old ? value : old)
                                      : (value < old ? value : old);
    write(&old_bits, result);
    return old_bits;
}

INLINE u64 combine(u32 operation, u32 width, u64 old, u64 value, u64 replacement) {
    u32 spare = 64 - 8 * width;
    bool less = i64(value << spare) < i64(old << spare);
    switch (operation) {
    case XCHG: return value;
    case ADD: return old + value;
    case SUB: return old - value;
    case AND: return old & value;
    case OR: return old | value;
    case XOR: return old ^ value;
    case NAND: return ~(old & value);
    case MAX: return less ? old : value;
    case MIN: return less ? value : old;
    case UMAX: return larger(old, value);
    case UMIN: return smaller(old, value);
    case UINC_WRAP: return old >= value ? 0 : old + 1;
    case UDEC_WRAP: return old == 0 || old > value ? value : old - 1;
    case CAS: return old == value ? replacement : old;
    default:
        return width == 2   ? combine_reals<_Float16>(operation, old, value)
               : width == 4 ? combine_reals<float>(operation, old, value)
                            : combine_reals<double>(operation, old, value);
    }
}

template <class T> INLINE u64 apply(Worker* worker, u8* cell, u32 operation, u64 value, u64 replacement) {
    T old = read<T>(cell), result = combine(operation, sizeof(T), old, value, replacement);
    write(cell, result);
    worker->changes += result != old;
    return old;
}

template <class T> INLINE void apply_at_once(const Deferred& update) {
    T old = __atomic_load_n((T*)update.cell, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n((T*)update.cell, &old,
                                        combine(update.operation, sizeof(T), old, update.value, 0), true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}

OUT_OF_LINE void settle(Deferred& update) {
    if (update.cell) update.width == 4 ? apply_at_once<u32>(update) : apply_at_once<u64>(update);
    update.cell = nullptr;
}

INLINE void defer(Worker* worker, Deferred update) {
    Deferred& held = worker->deferred[(u64)update.cell / 4 % DEFERRED];
    if (held.cell != update.cell) return settle(held), void(held = update);
    held.value = combine(update.operation == SUB ? ADD : update.operation, update.width, held.value, update.value, 0);
}

// A slice of the L2 takes one turn for each lane that wants the same word, and serves a sector's words together.
OUT_OF_LINE void queue(Worker* worker, const Site& site, const AccessPatternCache& pattern, const u64* lane_addresses,
                       bool real) {
    const Launch* launch = worker->launch;
    Lanes<u64> addresses = read<Lanes<u64>>(lane_addresses) + (pattern.region.physical - pattern.region.address);
    auto place = [&](u64 key) { return (key * 0x9E3779B97F4A7C15ull >> 32) & (launch->queue_count - 1); };
    Lanes<u32> low = convert<u32>(addresses);
    for (Mask left = pattern.mask; left;) {
        u64 address = addresses[first(left)];
        Mask members = where((low ^ u32(address)) < SECTOR) & left;
        left &= ~members;
        u32 turns = site.combines || count(members) == 1 ? 1 : longest_queue(convert<i32>(low >> 2), members);
        worker->queues[place(address / launch->slice_bytes)] += turns;
        if (real) worker->queues[launch->queue_count + place(address >> SECTOR_BITS)] += turns;
    }
}

// `values` holds each lane's operand, widened to 64 bits, and receives what the cell held before.
EXPORT void gputui_atomic(Warp* warp, u32 site, const u64* addresses, Mask mask, u32 operation, u64* values,
                          const u64* replacements) {
    Worker* worker = warp->worker;
    u64 width = worker->launch->sites[site].width, role = worker->launch->sites[site].role;
    if (worker->checker) mask = inspect(warp, site, addresses, mask, nullptr);
    EACH_ROUTE(start, pattern, warp, site, addresses, mask) {
        if (pattern.region.space <= MAPPED)
            queue(worker, worker->launch->sites[site], pattern, addresses, operation >= FADD && operation <= FMIN);
        if (worker->deferred && pattern.region.space <= MAPPED) {
            EACH_LANE(lane, pattern.mask)
            defer(worker, {start + pattern.host_offsets[lane], values[lane], operation, u32(width)});
            continue;
        }
        EACH_LANE(lane, pattern.mask) {
            u8* cell = start + pattern.host_offsets[lane];
            u64 value = values[lane], replacement = replacements[lane], changes = worker->changes;
            values[lane] = width == 4   ? apply<u32>(worker, cell, operation, value, replacement)
                           : width == 8 ? apply<u64>(worker, cell, operation, value, replacement)
                           : width == 2 ? apply<u16>(worker, cell, operation, value, replacement)
                                        : apply<u8>(worker, cell, operation, value, replacement);
            if (role && pattern.region.space <= MAPPED)
                hand_over(warp, role, addresses[lane] - pattern.region.address + pattern.region.physical,
                          worker->changes != changes);
        }
    }
}
