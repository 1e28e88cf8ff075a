// Runs blocks one after another, each warp as far as it can go. Blocks share a worker only while they wait for each
// other.
#include "watch.h"

constexpr u64 IDLE_ROUNDS = 16, BUSY_ROUNDS = 4096;  // How long a block may spin before another gets a turn.
constexpr u64 STALL_ROUNDS = 16;  // How often waiting blocks take turns before they are looked at.
constexpr u64 RECURSION_STACK = 96 << 20, CACHE_LINE = 64;

#define EACH_WAITING(block, worker) for (Block* block = (worker)->waiting_blocks; block; block = block->next)

enum class State { FINISHED, SPINNING, AT_GRID_BARRIER };

INLINE bool halted(const Worker* worker) { return __atomic_load_n(&worker->halted, __ATOMIC_RELAXED); }
INLINE u64 whole_lines(u64 size) { return (size + CACHE_LINE - 1) & -CACHE_LINE; }

static Block* create_block(Worker* worker) {
    const Launch* launch = worker->launch;
    u64 threads = launch->block[0] * launch->block[1] * launch->block[2], warps = (threads + WARP - 1) / WARP;
    u64 head = sizeof(Block) + warps * sizeof(Warp), frame = whole_lines(launch->frame_size);
    u64 shared = whole_lines(launch->shared_size + launch->shared_margins),
        local = whole_lines(WARP * launch->local_size);
    auto block = (Block*)calloc(1, head + CACHE_LINE + shared + warps * (frame + local));
    if (!block) return nullptr;
    block->warps = (Warp*)(block + 1), block->warp_count = warps;
    block->shared = (u8*)whole_lines((u64)block + head);
    EACH_WARP(warp, block)
    {
        warp->worker = worker, warp->block = block, warp->number = warp - block->warps;
        warp->frame = block->shared + shared + warp->number * (frame + local), warp->local = warp->frame + frame;
        warp->lanes = ALL >> (WARP - smaller<u64>(WARP, threads - warp->number * WARP));
        for (u32 lane = 0; lane < WARP; lane++) {
            u32 thread = warp->number * WARP + lane, row = thread / u32(launch->block[0]);
            warp->thread[lane] = thread % u32(launch->block[0]);
            warp->thread[WARP + lane] = row % u32(launch->block[1]);
            warp->thread[2 * WARP + lane] = row / u32(launch->block[1]);
        }
    }
    return block;
}

static void destroy_block(Block* block) {
    if (block) stop_watching(block), free(block);
}

// With fewer blocks to run than the grid has, one is taken from each equal stretch, at an irregular place in it.
static u64 block_number(const Launch* launch, u64 turn) {
    u64 total = launch->grid[0] * launch->grid[1] * launch->grid[2];
    if (total == launch->blocks) return turn;
    u64 stretch = total / launch->blocks, start = turn * stretch + turn * (total % launch->blocks) / launch->blocks;
    return start + (turn * 0x9E3779B97F4A7C15ull >> 32) % stretch;
}

// Blocks go to the SMs in turn. The one that is watched lies in the middle, away from the edges of the data.
INLINE bool is_watched(const Launch* launch, u64 turn, u64 wave) {
    if (wave != launch->watched_waves[0] && wave != launch->watched_waves[1]) return false;
    return turn % launch->sms == smaller(launch->sms, launch->blocks) * 3 / 7;
}

static void start_block(const Worker* worker, Block* block, u64 turn) {
    const Launch* launch = worker->launch;
    u64 example = turn == launch->example_turns[0] ? 0 : turn == launch->example_turns[1] ? 1 : 2;
    block->examples = example < 2 ? launch->examples + example * launch->site_count : nullptr;
    block->masks = example < 2 ? launch->example_masks + example * launch->basic_block_count : worker->spare_masks;
    u64 number = block_number(launch, turn), row = number / launch->grid[0];
    block->number = number, block->turn = turn, block->wave = turn / launch->resident;
    block->chain = 0, block->watched = is_watched(launch, turn, block->wave);
    block->index[0] = number % launch->grid[0], block->index[1] = row % launch->grid[1],
    block->index[2] = row / launch->grid[1];
    block->started = launch->slot_clocks ? launch->slot_clocks[number % launch->resident] : 0;
    EACH_WARP(warp, block)
    {
        warp->cycles = block->started, warp->polls = warp->noted_l1 = warp->noted_l2 = warp->wrapped = 0;
        *(Mask*)warp->frame = warp->alive = warp->lanes;
    }
}

static u64 latest_clock(const Block* block) {
    u64 cycles = 0;
    EACH_WARP(warp, block)
    cycles = larger(cycles, warp->cycles);
    return cycles;
}

static void finish_block(Worker* worker, Block* block) {
    Launch* launch = worker->launch;
    u64 ended = latest_clock(block);
    if (launch->slot_clocks) launch->slot_clocks[block->number % launch->resident] = ended;
    u64 length = ended - block->started, work = 0;
    EACH_WARP(warp, block)
    work += warp->cycles - block->started;
    worker->block_cycles += length, worker->warp_cycles += work;
    worker->longest_block = larger(worker->longest_block, length);
    if (block->turn < launch->measured)
        launch->lengths[2 * block->turn] = length, launch->lengths[2 * block->turn + 1] = work;
}

static void open_barrier(Block* block, u64 cycles) {
    if (block->order) watch_opening(block);
    block->released = block->arrived, block->released_votes = block->votes;
    block->arrived = block->votes = block->at_grid_barrier = 0;
    EACH_WARP(warp, block)
    {
        if (warp->held) warp->cycles = cycles;
        warp->released = warp->held, warp->held = 0;
    }
}

// Until every lane has left or is at a barrier, or some are spinning.
INLINE void run_warp(Warp* warp) {
    auto sweep = (void (*)(Warp*, u8*))__atomic_load_n(&warp->worker->launch->sweep, __ATOMIC_ACQUIRE);
    warp->spinning = 0;
    while (warp->alive & ~warp->held && !warp->spinning && !halted(warp->worker)) {
        u64 before = warp->cycles;
        warp->gated = 0;
        sweep(warp, warp->frame);
        warp->forced = warp->cycles == before && !warp->met ? warp->gated : 0;
    }
}

static State run_block(Worker* worker, Block* block) {
    for (u64 idle = 0, busy = 0; !halted(worker);) {
        u64 changes = worker->changes;
        Mask alive = 0, spinning = 0;
        EACH_WARP(warp, block)
        run_warp(warp), alive |= warp->alive, spinning |= warp->spinning;
        if (!alive) break;
        if (spinning) {
            idle = worker->changes == changes ? idle + 1 : 0;
            if (idle == IDLE_ROUNDS || ++busy == BUSY_ROUNDS) return State::SPINNING;
        } else if (block->at_grid_barrier) {
            return State::AT_GRID_BARRIER;
        } else {
            open_barrier(block, latest_clock(block));
        }
    }
    return State::FINISHED;
}

static u64 fingerprint(const Worker* worker) {
    u64 hash = worker->changes;
    EACH_WAITING(block, worker)
    EACH_WARP(warp, block)
    for (u64 offset = 0; offset + 8 <= worker->launch->frame_size; offset += 8)
        hash = (hash ^ hash >> 29 ^ read<u64>(warp->frame + offset)) * 0x100000001B3ull;
    return hash;
}

// After a stall: either nothing will come, or the spinning warps' clocks move on.
static void resume(Worker* worker) {
    EACH_WAITING(block, worker)
    EACH_WARP(warp, block)
    {
        if (!warp->spinning) continue;
        if (worker->gives_up) return run_warp(warp), fault(warp, DEADLOCK, 0, first(warp->spinning));
        warp->cycles += worker->skipped_cycles, worker->idle_cycles += worker->skipped_cycles;
    }
}

// Gives each waiting block a turn, and unlinks those that finish. Returns whether any still spins.
static bool run_waiting(Worker* worker) {
    bool spinning = false;
    for (Block** link = &worker->waiting_blocks; *link;) {
        Block* block = *link;
        State state = run_block(worker, block);
        spinning |= state == State::SPINNING;
        if (state == State::FINISHED)
            finish_block(worker, block), *link = block->next, destroy_block(block), worker->waiting--;
        else
            link = &block->next;
    }
    return spinning;
}

static void open_grid_barrier(Worker* worker) {
    if (worker->waiting && worker->checker) watch_grid_barrier(worker, worker->waiting_blocks, worker->waiting);
    u64 cycles = 0;
    EACH_WAITING(block, worker)
    cycles = larger(cycles, latest_clock(block));
    EACH_WAITING(block, worker)
    open_barrier(block, cycles);
}

// Runs the waiting blocks until fewer than `limit` are left. Returns false if they spin on, and none finishes.
static bool make_room(Worker* worker, u64 limit) {
    for (u64 last = 0, rounds = 0, changes = 0; worker->waiting >= limit && !worker->stall;) {
        u64 waiting = worker->waiting;
        bool spinning = run_waiting(worker);
        if (!spinning) open_grid_barrier(worker);
        rounds = spinning && worker->waiting == waiting ? rounds + 1 : 0;
        if (rounds == 1) changes = worker->changes;
        if (rounds < STALL_ROUNDS || rounds % STALL_ROUNDS > 1) continue;
        u64 now = fingerprint(worker);
        if (now == last)
            worker->stall = STUCK;
        else if (rounds > STALL_ROUNDS << worker->patience)
            worker->stall = changes == worker->changes ? QUIET : BUSY;
        last = now;
    }
    return !worker->stall;
}

static bool has_turn(Worker* worker) {
    Launch* launch = worker->launch;
    if (worker->turn < worker->end_turn) return worker->turn < launch->last_turn;
    __atomic_fetch_add(&launch->blocks_done, worker->taken, __ATOMIC_RELAXED);
    worker->turn = __atomic_fetch_add(&launch->next_block, launch->batch, __ATOMIC_RELAXED);
    worker->end_turn = larger(worker->turn, smaller(worker->turn + launch->batch, launch->last_turn));
    return (worker->taken = worker->end_turn - worker->turn);
}

EXPORT void gputui_run(Worker* worker) {
    Launch* launch = worker->launch;
    worker->stack_floor = (u64)__builtin_frame_address(0) - RECURSION_STACK;
    if (worker->stall) worker->stall = NOT_STALLED, resume(worker);
    Block* block = nullptr;
    while (make_room(worker, launch->resident) && !halted(worker) && has_turn(worker)) {
        if ((!block && !(block = create_block(worker))) || (worker->checker && !watch_block(block, launch))) {
            worker->fault.kind = NO_HOST_MEMORY, worker->halted = true;
            break;
        }
        start_block(worker, block, worker->turn++);
        if (run_block(worker, block) == State::FINISHED) {
            finish_block(worker, block);
            continue;
        }
        Block** last = &worker->waiting_blocks;
        while (*last) last = &(*last)->next;
        *last = block, block = nullptr, worker->waiting++;
    }
    // Later blocks are not started after a fault, while earlier ones go on: the lowest block's is the one reported.
    if (worker->halted && worker->fault.kind) __atomic_store_n(&launch->next_block, launch->blocks, __ATOMIC_RELAXED);
    if (make_room(worker, 1) && worker->checker) forget_accesses(worker);
    destroy_block(block);
    for (u32 site = 0; site < launch->site_count; site++)
        if (worker->patterns[site].has_hits) count_hits(worker, site);
    for (u32 slot = 0; worker->deferred && slot < DEFERRED; slot++) settle(worker->deferred[slot]);
    __atomic_store_n(&worker->finished, true, __ATOMIC_RELEASE);
}
