// Where lanes wait for each other, and what they exchange.
#include "watch.h"

constexpr u64 POLLS_PER_TURN = 256, DEEPEST_RECURSION = 4096;

// A gate stands at the top of a basic block, and returns the lanes that may enter it now.

EXPORT Mask gputui_barrier_gate(Warp* warp, u32 site, Mask pending, Mask votes, u32 whole_grid) {
    Mask passing = pending & warp->released, arriving = pending & ~passing & ~warp->held;
    Block* block = warp->block;
    if (arriving && block->order) watch_arrival(warp, site, arriving);
    warp->released &= ~passing;
    warp->held |= arriving;
    block->arrived += count(arriving);
    block->votes += count(arriving & votes);
    block->at_grid_barrier |= arriving && whole_grid;
    return passing;
}

EXPORT Mask gputui_warp_gate(Warp* warp, u32 site, Mask pending, const Mask* members) {
    Mask absent = warp->alive & ~pending;
    Mask passing = absent ? pending & (where((read<Lanes<u32>>(members) & absent) == 0) | warp->forced) : pending;
    if (passing && warp->block->order) watch_warp_operation(warp, site, passing, members);
    warp->forced &= ~passing;
    warp->gated |= pending & ~passing;
    return passing;
}

// At the back edge of a loop that polls memory. A turn that changed nothing is waiting for another thread.
EXPORT u32 gputui_polls_on(Warp* warp, Mask pending) {
    bool changed = warp->changes_seen != warp->worker->changes;
    warp->changes_seen = warp->worker->changes;
    if (changed && ++warp->polls % POLLS_PER_TURN) return true;
    warp->spinning |= pending;
    return false;
}

// `bounds` holds the mask of a segment in its second byte and the last lane in its first, as in PTX.
EXPORT void gputui_shuffle(Warp* warp, u32 site, Mask mask, u32 mode, const Mask* members, const u32* values,
                           const u32* operands, const u32* bounds, u32* results) {
    for (i32 lane = 0; lane < i32(WARP); lane++) {
        i32 operand = operands[lane] & 31, segment = bounds[lane] >> 8 & 31;
        i32 base = lane & segment, edge = base | (bounds[lane] & 31 & ~segment);
        i32 source = mode == IDX ? base | (operand & ~segment) : mode == UP ? lane - operand
                     : mode == DOWN ? lane + operand : lane ^ operand;
        if (mode == UP ? source < edge : source > edge) source = lane;
        results[lane] = values[source];
        if (warp->block->order && mask >> lane & 1 && !(mask >> source & 1))
            find(warp, ABSENT_SOURCE, site, lane, (members[lane] & warp->lanes) >> source & 1, members[lane], source);
    }
}

EXPORT void gputui_match(Mask mask, const Mask* members, const u64* values, Mask* results) {
    EACH_LANE(lane, mask) results[lane] = where(read<Lanes<u64>>(values) == values[lane]) & members[lane] & mask;
}

EXPORT void gputui_print(Warp* warp, Mask mask, const u64* formats, const u64* arguments) {
    auto print = (void (*)(Warp*, u32, u64, u64))warp->worker->launch->print;
    EACH_LANE(lane, mask) if (!warp->worker->halted) print(warp, lane, formats[lane], arguments[lane]);
}

// Before a line, or after an assignment of `values` to a variable.
EXPORT void gputui_step(Warp* warp, u32 site, Mask mask, const void* values) {
    const Launch* launch = warp->worker->launch;
    auto step = (void (*)(Warp*, u32, Mask, const void*))launch->step;
    if (step && warp->block->number == launch->stepped_block && !warp->worker->halted) step(warp, site, mask, values);
}

EXPORT void gputui_fault(Warp* warp, u32 kind, u32 site, Mask mask, const u64* values) {
    if (mask) fault(warp, FaultKind(kind), site, first(mask), values[first(mask)]);
}

// At the top of a function that was not inlined: whether it may run.
EXPORT u32 gputui_enter(Warp* warp, u32 site, Mask mask) {
    bool exhausted = warp->depth > DEEPEST_RECURSION || (u64)__builtin_frame_address(0) < warp->worker->stack_floor;
    if (mask) warp->worker->deepest = larger(warp->worker->deepest, warp->depth);
    if (mask && exhausted) fault(warp, TOO_DEEP, site, first(mask), warp->depth);
    return mask && !warp->worker->halted;
}
