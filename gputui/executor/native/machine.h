// The simulated machine. abi.py reads these structs and enums, so keep to one plain field a line.
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i32 = int;
using i64 = long long;
using Mask = u32;  // One bit a lane.

struct Launch;
struct Worker;
struct Block;
struct Warp;

enum Space { GLOBAL, MAPPED, LOCAL, SHARED, CONSTANT, SPACES };  // Mapped is the host's, reached over the bus.
enum Access { LOAD, STORE, ATOMIC };
enum FaultKind {
    NO_FAULT,
    WILD_ADDRESS,
    MISALIGNED,
    READ_ONLY,
    TRAP,
    ASSERTION,
    DEADLOCK,
    TOO_DEEP,
    WILD_CALL,
    NO_HOST_MEMORY,
    RUNAWAY,
    BAD_INDEX,
    RACE,
    UNINITIALISED,
    MISSED_BARRIER,
    TWO_BARRIERS,
    MISSED_GRID_BARRIER,
    NOT_IN_MASK,
    MISSING_LANE,
    ABSENT_SOURCE,
    OUTSIDE_HEAP_BLOCK,
    STILL_COPYING,
    PART_OF_A_WARP
};
enum Mode { PLAIN, INDIVISIBLE, VOLATILE, HARMLESS };
enum Trait {
    IS_VOLATILE,
    IS_SIGNAL,
    STORES_CONSTANT,
    ACQUIRES,
    EXCHANGES,
    READS_BLINDLY,
    UPDATES,
    BLOCK_SCOPED,
    TAKES_LOCK,
    IS_ASYNC
};
enum Distance { SAME_WARP, SAME_BLOCK, OTHER_BLOCK };
enum Circumstance { ORDINARY, SAME_VALUE, UNFENCED_LOCK, SAME_PASS, OUT_OF_SCOPE, TEST_THEN_SET };
enum ByteState { UNWRITTEN, WRITTEN, UNALLOCATED };
enum Atomic {
    XCHG,
    ADD,
    SUB,
    AND,
    OR,
    XOR,
    NAND,
    MAX,
    MIN,
    UMAX,
    UMIN,
    FADD,
    FSUB,
    FMAX,
    FMIN,
    UINC_WRAP,
    UDEC_WRAP,
    CAS
};
enum LanePattern { SCATTERED, CONTIGUOUS, RUNS_OF_EIGHT, EIGHTS_ALIKE };
enum WarpCall {
    SHUFFLE_IDX,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_BFLY,
    VOTE_ALL,
    VOTE_ANY,
    VOTE_UNI,
    VOTE_BALLOT,
    MATCH_ALL,
    MATCH_ANY,
    WARP_BARRIER,
    REDUCE_ADD,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
    REDUCE_MAX,
    REDUCE_MIN,
    REDUCE_UMAX,
    REDUCE_UMIN
};
enum Element { F16, BF16, TF32, F32, F64, E4M3, E5M2, S8, U8, S4, U4, S32, XOR_BIT, AND_BIT };
enum Move { TO_FRAGMENTS, TO_ROWS, BETWEEN_FRAGMENTS };
enum Service {
    PRINT,
    ASSERT_FAILED,
    MALLOC,
    FREE,
    FIND_MARGIN,
    OUT_OF_STEP,
    DEVICE_CALL
};  // What a kernel asks of services.py.
enum Stall { NOT_STALLED, BUSY, QUIET, STUCK };  // Spinning blocks change memory, only their registers, or nothing.
enum Scope { IN_BLOCK, ON_DEVICE, UNFENCED, SCOPES };
enum Role {
    NO_ROLE,
    UPDATES_BY_RETRY,
    KEEPS_EXTREME,
    LOCKS,
    WAITS,
    SIGNALS
};  // In a chain of threads that wait in turn.
enum Sizes { WAYS = 16, HANDOVERS = 8192, GRANULE_BITS = 16, DEFERRED = 4096 };

// A range of addresses that a kernel may touch.
struct Region {
    u64 address;
    u64 size;
    u64 host;  // An address in this process; for shared and local memory, an offset into the block's or the lane's.
    u64 space;
    u64 physical;  // What the caches know it by: unlike a host address, the same in every run.
    u8* granules;  // Managed memory only: a flag for each 64 KB that has been touched.
    u64 touched;  // A bit for each kind of access.
};

// An instruction that can touch memory or fault.
struct Site {
    u64 access;
    u64 width;  // Of one value. A vector access moves several.
    u64 parts;
    u64 align;
    u64 combines;  // An atomic whose lanes on one address are joined before they reach memory.
    u64 role;
};

// One word through which threads take turns.
struct Handover {
    u64 address;
    u64 cycles;  // Of the chain of waits that ends here.
    u64 turns;
    u64 taken_at;  // The clock of the warp that holds it as a lock.
    u64 last_warp;
};

// What one site did in one space.
struct Traffic {
    u64 requests;
    u64 lanes;
    u64 sectors;
    u64 lines;
    u64 passes;  // Through the banks, the cache's tags or the constant cache.
};

// One request's use of one cache line. The fields are in the order by which a trace is sorted.
struct CacheAccess {
    u64 moment;  // The block's wave, then the warp's clock.
    u64 who;  // The warp, then the site.
    u64 line;
    u64 words;  // One bit for every four bytes.
};

struct Trace {
    CacheAccess* accesses;
    u64 size;
    u64 capacity;
    u64 per_warp;
};

struct Way {
    u64 line;
    u64 filled;  // The moment of its last miss.
    u32 valid;
    u32 dirty;
};

struct Cache {
    Way* ways;
    u64 sets;
    u64 fill;  // The bytes that a miss brings.
    u64 burst;  // DRAM moves this many at a time, and a single burst takes as long as the next many.
    u64 lone_burst;
};

// What a cache did for one site.
struct Misses {
    u64 requests;
    u64 lines;
    u64 sectors;
    u64 waits;  // Requests that missed, or found their data still on its way.
    u64 missed_lines;
    u64 missed_sectors;
    u64 fetched;  // In bytes of DRAM time, as is the next.
    u64 written;
    u64 present_sectors;  // Those that held anything already, which for a store counts as a hit.
};

// A site tends to repeat the pattern of its lanes, so it remembers the last one, where it fits and what it costs.
struct AccessPatternCache {
    u64 offsets[32];  // From the lowest lane's address.
    u64 host_offsets[32];  // An idle lane repeats the lowest, so it is safe to read.
    u8 sectors[128];  // By where the lowest lane's address lies in a cache line. No passes means not worked out yet.
    u8 lines[128];
    u8 passes[128];
    Region region;
    Region margin;  // Where its last overrun went.
    u64 earliest;  // The pattern stays in the region while that address is at most `leeway` past this one.
    u64 leeway;
    u64 lanes;  // A LanePattern.
    u64 lowest_inverted;  // The physical range that it has touched.
    u64 highest;
    Mask mask;
    u64 has_hits;
};

// What lets the second tier's code make a site's access by itself. codegen/inline_accesses.py says how it is used.
struct Shortcut {
    u64 armed;  // The number of the shape that its pattern has, or 0.
    u64 earliest;  // The range of lane 0's address for which every lane is safe.
    u64 leeway;
    u64 to_host;
    u32 probes[8];  // From lane 0's address to the physical ones at the ends of each eight lanes.
    u64 eights[4];  // The host offset of each eight lanes.
    u64 lanes;  // A LanePattern.
    u64 candidate;
    u64 shape;  // A number that changes whenever the next two do. Sites with one index share those of the first.
    u64 shape_mask;
    u64 shape_offsets[32];
    u64 hits[128];  // Not yet counted, by where lane 0's address lay in a cache line.
};

// An atomic that has yet to reach memory.
struct Deferred {
    u8* cell;
    u64 value;
    u32 operation;
    u32 width;
};

// The costliest request that a site made in one block.
struct Example {
    u64 space;
    u64 sectors;
    u64 passes;
    u64 mask;
    u64 offsets[32];
};

// How often one basic block ran.
struct Visits {
    u64 warps;
    u64 lanes;
    u64 splits;  // Visits after which the lanes went both ways.
};

struct Fault {
    u64 kind;
    u64 site;
    u64 block;
    u64 thread;
    u64 values[3];  // The address, or a trap's arguments.
};

// What the checker knows of one region.
struct Shadow {
    u8* written;  // A ByteState for each byte; null once all are written.
    u8* marks;  // For each byte, a bit for each kind of access; null unless asked for.
    void* records;
    u64 cells;
    u64 grain_bits;
    u64 watched;  // Memory that the launch cannot write cannot race.
    u64 low[3];  // The range touched, by kind of access.
    u64 high[3];
    u64 sites[3];  // The last to do so.
};

struct SiteNotes {
    u64 peer;  // The number by which records name the site.
    u64 traits;  // A bit for each.
};

// How a race came about.
struct Conflict {
    u8 mode;
    u8 other_mode;
    u8 other_wrote;
    u8 distance;
    u16 circumstance;
    u16 other_peer;
};

struct Finding {
    Fault fault;
    u64 variety;
    u64 count;
    u64 farthest;  // The highest bad address or index.
};

struct Checker {
    Shadow* shadows;  // One for each of the launch's regions.
    SiteNotes* notes;
    Finding* findings;
    u64 finding_count;
    u64 finding_capacity;
    u32* published;
    u64* peer_traits;
    u8* peeks;  // By peer plus one: whether that load was followed by the same thread's atomic on the same address.
    void* describe;
    u64 block_bits;
};

struct Launch {
    void* sweep;  // The widened kernel: runs every basic block that has lanes waiting, once through.
    void* serve;
    void** natives;  // What it calls. Its code holds no address, so that it can be kept for the next run.
    u8* parameters;
    Region* regions;  // Sorted, as is the next.
    u64 region_count;
    Region* own_regions;  // The kernel's shared and local arrays, and its parameters.
    u64 own_region_count;
    Site* sites;
    u64* cycles;  // What a visit to each basic block adds to a warp's clock.
    u64* lengths;  // For each of the first `measured` blocks: its longest warp's cycles, and those of all its warps.
    u64 measured;
    u64 queue_count;  // Of each kind that a worker has.
    u64 slice_bytes;
    Handover* handovers;
    u64 handover_cycles;
    u64 generation;
    u64 sms;
    u64 sampled_below;
    u64 watched_waves[2];
    u64 example_turns[2];  // Two blocks leave examples: for each site, and each basic block's last mask.
    Example* examples;
    u64* example_masks;
    u64 site_count;
    u64 basic_block_count;
    void* step;  // Called at each line of the block that the stepper follows.
    u64 stepped_block;
    u64 grid[3];
    u64 block[3];
    u64 frame_size;
    u64 shared_size;
    u64 shared_margins;  // Further bytes of each block, for small overruns.
    u64 dynamic_shared;
    u64 local_size;
    u64 blocks;  // How many to run, spread over the grid.
    u64 last_turn;  // Exclusive. The stepper may stop early.
    u64 batch;  // How many a worker takes at a time.
    u64 resident;  // How many the device holds at once.
    u64* slot_clocks;  // When each of those places falls free; null unless the kernel reads the clock.
    u64 has_children;  // Kernels that it has launched, and that have yet to run.
    u64 next_block;
    u64 blocks_done;
};

// One host thread's share of a launch.
struct Worker {
    Launch* launch;
    Checker* checker;  // Null unless checking.
    Visits* visits;
    Traffic* traffic;  // By site, then by space.
    AccessPatternCache* patterns;
    Shortcut* shortcuts;
    Deferred* deferred;  // Null unless other workers may update the same words.
    u64* queues;  // Turns taken by atomics at each place where they queue: L2 slices, then single sectors of floats.
    u64* spare_masks;  // Written by the blocks that leave no examples.
    u64 halted;
    u64 finished;
    u64 executing;  // A basic block.
    u64 changes;  // Grows whenever memory may have changed.
    u64 stack_floor;
    u64 deepest;  // The most calls that any thread has had nested.
    u64 block_cycles;
    u64 warp_cycles;
    u64 idle_cycles;  // Spent sleeping, or waiting for the clock.
    u64 longest_block;
    u64 longest_chain;  // In cycles, then the turns taken at its word, then those at all words.
    u64 chain_turns;
    u64 all_turns;
    Block* waiting_blocks;  // Those that wait for another block, the host or the clock.
    u64 waiting;
    u64 turn;  // The rest of the batch that it has taken.
    u64 end_turn;
    u64 taken;
    u64 stall;  // Why it returned before the end. It goes on when it is run again, as the next three say.
    u64 patience;
    u64 skipped_cycles;
    u64 gives_up;
    Trace l1;
    Trace l2;
    Fault fault;
};

struct Block {
    Block* next;
    Warp* warps;
    u8* shared;
    Example* examples;  // Null for most blocks.
    u64* masks;
    void* order;  // The checker's.
    u64 warp_count;
    u64 number;
    u64 turn;  // Differs from the number when only some blocks are run.
    u64 wave;
    u64 watched;  // Whether it is on the SM whose L1 is simulated.
    u64 index[3];
    u64 started;
    u64 chain;  // The cycles behind the signal that it last waited for, and its clock then.
    u64 joined_chain;
    u64 arrived;  // Threads at the barrier, and how many of them voted yes.
    u64 votes;
    u64 released;  // The same two, for the barrier that last opened.
    u64 released_votes;
    u64 at_grid_barrier;
    u32 named_threads[16];  // For each named barrier: the threads that have come, and a bit for each of their warps.
    u32 named_warps[16];
};

// Each lane's arguments to a shuffle, vote, match or syncwarp. A match has its upper word in `operands`.
struct WarpArguments {
    Mask members[32];
    u32 values[32];
    u32 operands[32];
    u32 bounds[32];
};

struct Warp {
    Worker* worker;
    Block* block;
    u8* frame;  // The lanes waiting at each basic block, then every value that outlives one.
    u8* local;
    u64 number;
    u64 cycles;
    u64 stack;
    u64 depth;
    u64 changes_seen;
    u64 polls;
    u64 bad_requests;
    u64 noted_l1;
    u64 noted_l2;
    u32 thread[96];  // x, y and z of each lane.
    Mask lanes;
    Mask alive;
    Mask held;  // At a barrier.
    Mask released;  // From a barrier, but not yet past it.
    Mask gated;  // Waiting for other lanes at a warp operation.
    Mask forced;  // Let through, since those lanes cannot come.
    Mask spinning;
    Mask in_tile_barrier;
    u32 named_barrier;  // The one that it waits at, plus one.
    Mask deposited;  // Gated, with their calls and arguments left here for lanes that come by another path.
    Mask met;  // Their results are ready, but they have not yet passed their gates.
    Mask wrapped;  // When checking: their index arithmetic has overflowed, last at `wrapped_site`.
    u32 wrapped_site;
    u32 results[32];
    u32 calls[32];
    WarpArguments arguments;
};
