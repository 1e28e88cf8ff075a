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

// For a tile of several whole warps, which lie side by side.
EXPORT Mask gputui_tile_gate(Warp* warp, Mask pending, const u32* sizes) {
    Block* block = warp->block;
    u32 size = sizes[first(pending)] / WARP, start = warp->number / size * size,
        end = smaller<u64>(start + size, block->warp_count);
    warp->in_tile_barrier |= pending & ~warp->met;
    bool complete = warp->in_tile_barrier;
    u64 cycles = 0;
    for (Warp* each = block->warps + start; each < block->warps + end; each++)
        complete &= each->in_tile_barrier == each->alive, cycles = larger(cycles, each->cycles);
    for (Warp* each = block->warps + start; complete && each < block->warps + end; each++)
        each->met |= each->in_tile_barrier, each->in_tile_barrier = 0, each->cycles = cycles, warp->worker->changes++;
    if (complete && block->order) pass_tile_barrier(block, (1ull << end) - (1ull << start));
    Mask passing = pending & warp->met;
    warp->met &= ~passing, warp->spinning |= pending & ~passing;
    return passing;
}

// The hardware counts whole warps. `given` has each lane's barrier, then its count of threads, then whether it waits.
EXPORT Mask gputui_named_gate(Warp* warp, Mask pending, const u32* given) {
    Block* block = warp->block;
    Mask arriving = pending & ~warp->met & ~warp->in_tile_barrier;
    warp->in_tile_barrier |= arriving;
    if (arriving && warp->in_tile_barrier == warp->alive) {
        u32 lane = first(arriving), number = given[lane] % 16;
        block->named_threads[number] += WARP, block->named_warps[number] |= 1u << warp->number, warp->worker->changes++;
        if (given[2 * WARP + lane])
            warp->named_barrier = number + 1;
        else
            warp->met |= warp->in_tile_barrier, warp->in_tile_barrier = 0;
        if (block->named_threads[number] >= given[WARP + lane]) {
            u64 cycles = 0;
            EACH_LANE(each, block->named_warps[number]) cycles = larger(cycles, block->warps[each].cycles);
            EACH_WARP(each, block)
            if (each->named_barrier == number + 1)
                each->met |= each->in_tile_barrier, each->in_tile_barrier = each->named_barrier = 0,
                                                    each->cycles = cycles;
            if (block->order) pass_tile_barrier(block, block->named_warps[number]);
            block->named_threads[number] = block->named_warps[number] = 0;
        }
    }
    Mask passing = pending & warp->met;
    warp->met &= ~passing, warp->spinning |= pending & ~passing;
    return passing;
}

// The launch stalls here, and the executor then runs the kernels that it has launched.
EXPORT Mask gputui_child_gate(Warp* warp, Mask pending) {
    if (!warp->worker->launch->has_children) return pending;
    warp->spinning |= pending;
    return 0;
}

INLINE u32 reduced(u32 call, u32 a, u32 b) {
    return call == REDUCE_ADD    ? a + b
           : call == REDUCE_AND  ? a & b
           : call == REDUCE_OR   ? a | b
           : call == REDUCE_XOR  ? a ^ b
           : call == REDUCE_MAX  ? larger<i32>(a, b)
           : call == REDUCE_MIN  ? smaller<i32>(a, b)
           : call == REDUCE_UMAX ? larger(a, b)
                                 : smaller(a, b);
}

INLINE void reduce(Warp* warp, u32 call, Mask lanes, const WarpArguments& given) {
    for (Mask left = lanes, group; left; left &= ~group) {
        group = (given.members[first(left)] | (left & -left)) & left;
        u32 total = given.values[first(group)];
        EACH_LANE(lane, group & (group - 1)) total = reduced(call, total, given.values[lane]);
        EACH_LANE(lane, group) warp->results[lane] = total;
    }
}

// `bounds` holds the mask of a segment in its second byte and the last lane in its first, as in PTX.
INLINE void shuffle(Warp* warp, u32 site, u32 call, Mask lanes, const WarpArguments& given) {
    EACH_LANE(each, lanes) {
        i32 lane = each, operand = given.operands[lane] & 31, segment = given.bounds[lane] >> 8 & 31;
        i32 base = lane & segment, edge = base | (given.bounds[lane] & 31 & ~segment);
        i32 source = call == SHUFFLE_IDX    ? base | (operand & ~segment)
                     : call == SHUFFLE_UP   ? lane - operand
                     : call == SHUFFLE_DOWN ? lane + operand
                                            : lane ^ operand;
        if (call == SHUFFLE_UP ? source < edge : source > edge) source = lane;
        warp->results[lane] = given.values[source];
        if (warp->block->order && !(lanes >> source & 1))
            find(warp, ABSENT_SOURCE, site, lane, (given.members[lane] & warp->lanes) >> source & 1,
                 given.members[lane], source);
    }
}

// Leaves the result of each of `lanes`, which have met.
OUT_OF_LINE void exchange(Warp* warp, u32 site, u32 call, Mask lanes, const WarpArguments& given) {
    if (warp->block->order) watch_warp_call(warp, site, call, lanes, given.members);
    warp->deposited &= ~lanes, warp->forced &= ~lanes;
    if (call <= SHUFFLE_BFLY) return shuffle(warp, site, call, lanes, given);
    if (call >= REDUCE_ADD) return reduce(warp, call, lanes, given);
    auto values = read<Lanes<u32>>(given.values), upper = read<Lanes<u32>>(given.operands);
    Mask ayes = where(values != 0);
    if (call != WARP_BARRIER) EACH_LANE(lane, lanes) {
            Mask voters = given.members[lane] & lanes;
            Mask some =
                voters & (call < MATCH_ALL ? ayes : where(values == values[lane]) & where(upper == upper[lane]));
            warp->results[lane] = call == VOTE_ALL                      ? some == voters
                                  : call == VOTE_ANY                    ? some != 0
                                  : call == VOTE_UNI                    ? some == voters || !some
                                  : call == MATCH_ALL && some != voters ? 0
                                                                        : some;
        }
}

// From Volta on, lanes that make the same call with the same mask meet, by whichever paths they came.
OUT_OF_LINE void deposit(Warp* warp, u32 site, u32 call, Mask lanes, const WarpArguments& given) {
    WarpArguments& kept = warp->arguments;
    auto keep = [&](u32* to, Lanes<u32> from) { write(to, choose(lanes, from, read<Lanes<u32>>(to))); };
    keep(kept.members, read<Lanes<u32>>(given.members)), keep(kept.values, read<Lanes<u32>>(given.values));
    keep(kept.operands, read<Lanes<u32>>(given.operands)), keep(kept.bounds, read<Lanes<u32>>(given.bounds));
    keep(warp->calls, Lanes<u32>(call));
    warp->deposited |= lanes, warp->gated |= lanes;
    for (Mask left = lanes, group; left; left &= ~group) {
        Mask members = kept.members[first(left)];
        group = warp->deposited & where(read<Lanes<u32>>(kept.members) == members) &
                where(read<Lanes<u32>>(warp->calls) == call);
        if (members & warp->alive & ~group) continue;
        if (warp->worker->launch->generation >= 70)
            exchange(warp, site, call, group, kept), warp->met |= group;
        else if (call != WARP_BARRIER)
            serve(warp, OUT_OF_STEP, site, group & lanes);
    }
}

// Lanes that have met from different places all pass in the next sweep, so that they join again where their paths do.
EXPORT Mask gputui_warp_gate(Warp* warp, u32 site, Mask pending, u32 call, const WarpArguments* given, u32 can_wait) {
    if (Mask met = pending & warp->met) return warp->met &= ~met, met;
    Mask absent = can_wait ? warp->alive & ~pending : 0;
    Mask passing =
        absent ? pending & (where((read<Lanes<u32>>(given->members) & absent) == 0) | warp->forced) : pending;
    if (passing) exchange(warp, site, call, passing, *given);
    if (passing != pending) deposit(warp, site, call, pending & ~passing, *given);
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

// printf, malloc, free and launches. Each lane's result takes the place of its first argument. The heap leaves sizes in
// the second.
EXPORT void gputui_serve(Warp* warp, u32 service, u32 site, Mask mask, u64* first, u64* second) {
    if (warp->worker->halted) return;
    serve(warp, Service(service), site, mask, first, second);
    if (service != PRINT) warp->worker->changes++;
    if (service == DEVICE_CALL)
        warp->worker->launch->has_children = true;
    else if (service != PRINT && warp->worker->checker)
        watch_heap(warp, service == MALLOC, mask, first, second);
}

// The threads stop, and the others that are on the GPU with them run on, so that each failure is told.
EXPORT void gputui_assert_failed(Warp* warp, u32 site, Mask mask, const u64* texts, const u64* places) {
    Worker* worker = warp->worker;
    Launch* launch = worker->launch;
    if (worker->halted) return;
    serve(warp, ASSERT_FAILED, site, mask, texts, places);
    fault(warp, ASSERTION, site, first(mask), texts[first(mask)]);
    worker->halted = warp->depth;  // A called function would return as if all were well.
    __atomic_fetch_min(&launch->last_turn, (warp->block->wave + 1) * launch->resident, __ATOMIC_RELAXED);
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
