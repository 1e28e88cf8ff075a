// Groups of threads: the grid, a block, a tile of a warp or of several, and the lanes that are active together.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
namespace __gputui {
__device__ void grid_sync() __asm__("gputui.grid_sync");
__device__ void tile_sync(unsigned threads) __asm__("gputui.tile_sync");
GPUTUI_DEVICE unsigned long long flat(dim3 index, dim3 sizes) {
    return (1ull * index.z * sizes.y + index.y) * sizes.x + index.x;
}
GPUTUI_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
GPUTUI_DEVICE unsigned rank_in(unsigned lanes) { return __popc(lanes & __nvvm_read_ptx_sreg_lanemask_lt()); }
GPUTUI_DEVICE unsigned nth_lane(unsigned lanes, unsigned rank) {
    unsigned found = 0;
    for (unsigned span = 16; span; span /= 2)
        if (__popc(lanes & ((1u << (found + span)) - 1)) <= rank) found += span;
    return found;
}
}

namespace cooperative_groups {

// Any group converts to this, so it holds all that it takes to synchronise one.
class thread_group {
public:
    enum Scope { WARP, TILE, BLOCK, GRID };
    GPUTUI_DEVICE thread_group(Scope scope, unsigned long long rank, unsigned long long size, unsigned lanes = ~0u)
        : _scope(scope), _lanes(lanes), _rank(rank), _size(size) {}
    GPUTUI_DEVICE unsigned long long thread_rank() const { return _rank; }
    GPUTUI_DEVICE unsigned long long size() const { return _size; }
    GPUTUI_DEVICE unsigned long long num_threads() const { return _size; }
    GPUTUI_DEVICE void sync() const {
        _scope == WARP    ? __syncwarp(_lanes)
        : _scope == TILE  ? __gputui::tile_sync(_size)
        : _scope == BLOCK ? __syncthreads()
                          : __gputui::grid_sync();
    }

    Scope _scope;
    unsigned _lanes;
    unsigned long long _rank, _size;
};

struct thread_block : thread_group {
    GPUTUI_DEVICE thread_block() : thread_group(BLOCK, thread_rank(), size()) {}
    static GPUTUI_DEVICE unsigned thread_rank() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static GPUTUI_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static GPUTUI_DEVICE unsigned num_threads() { return size(); }
    static GPUTUI_DEVICE dim3 group_index() { return blockIdx; }
    static GPUTUI_DEVICE dim3 thread_index() { return threadIdx; }
    static GPUTUI_DEVICE dim3 group_dim() { return blockDim; }
    static GPUTUI_DEVICE dim3 dim_threads() { return blockDim; }
    static GPUTUI_DEVICE void sync() { __syncthreads(); }
};

struct grid_group : thread_group {
    GPUTUI_DEVICE grid_group()
        : thread_group(GRID, block_rank() * thread_block::size() + thread_block::thread_rank(),
                       num_blocks() * thread_block::size()) {}
    static GPUTUI_DEVICE unsigned long long block_rank() { return __gputui::flat(blockIdx, gridDim); }
    static GPUTUI_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    static GPUTUI_DEVICE dim3 block_index() { return blockIdx; }
    static GPUTUI_DEVICE dim3 group_dim() { return gridDim; }
    static GPUTUI_DEVICE dim3 dim_blocks() { return gridDim; }
    static GPUTUI_DEVICE bool is_valid() { return true; }
    static GPUTUI_DEVICE void sync() { __gputui::grid_sync(); }
};

// Some lanes of one warp.
struct coalesced_group : thread_group {
    GPUTUI_DEVICE explicit coalesced_group(unsigned lanes)
        : thread_group(WARP, __gputui::rank_in(lanes), __popc(lanes), lanes) {}
    GPUTUI_DEVICE unsigned thread_rank() const { return _rank; }
    GPUTUI_DEVICE unsigned size() const { return _size; }
    GPUTUI_DEVICE unsigned num_threads() const { return _size; }
    GPUTUI_DEVICE unsigned meta_group_rank() const { return _meta_rank; }
    GPUTUI_DEVICE unsigned meta_group_size() const { return _meta_size; }
    GPUTUI_DEVICE void sync() const { __syncwarp(_lanes); }
    GPUTUI_DEVICE int any(int vote) const { return __any_sync(_lanes, vote); }
    GPUTUI_DEVICE int all(int vote) const { return __all_sync(_lanes, vote); }
    GPUTUI_DEVICE unsigned ballot(int vote) const { return _by_rank(__ballot_sync(_lanes, vote)); }
    template <class Value> GPUTUI_DEVICE unsigned match_any(Value value) const {
        return _by_rank(__match_any_sync(_lanes, value));
    }
    template <class Value> GPUTUI_DEVICE unsigned match_all(Value value, int& agreed) const {
        return _by_rank(__match_all_sync(_lanes, value, &agreed));
    }
    template <class Value> GPUTUI_DEVICE Value shfl(Value value, unsigned rank) const {
        return __shfl_sync(_lanes, value, __gputui::nth_lane(_lanes, rank));
    }
    template <class Value> GPUTUI_DEVICE Value shfl_up(Value value, unsigned by) const {
        return shfl(value, by <= _rank ? _rank - by : _rank);
    }
    template <class Value> GPUTUI_DEVICE Value shfl_down(Value value, unsigned by) const {
        return shfl(value, _rank + by < _size ? _rank + by : _rank);
    }

    GPUTUI_DEVICE unsigned _by_rank(unsigned lanes) const {
        unsigned ranks = 0;
        for (; lanes; lanes &= lanes - 1) ranks |= 1u << __popc(_lanes & ((lanes & -lanes) - 1));
        return ranks;
    }
    unsigned _meta_rank = 0, _meta_size = 1;
};

template <unsigned Size, bool = (Size > 32)> struct _tile : coalesced_group {
    GPUTUI_DEVICE explicit _tile(const thread_group& parent) : coalesced_group(~0u >> (32 - Size) << _first()) {
        _rank = thread_rank(), _size = Size;
        _meta_rank = parent._rank / Size, _meta_size = (parent._size + Size - 1) / Size;
    }
    static GPUTUI_DEVICE unsigned thread_rank() { return __gputui::lane() % Size; }
    static GPUTUI_DEVICE constexpr unsigned size() { return Size; }
    static GPUTUI_DEVICE constexpr unsigned num_threads() { return Size; }
    GPUTUI_DEVICE unsigned ballot(int vote) const { return __ballot_sync(_lanes, vote) >> _first(); }
    template <class Value> GPUTUI_DEVICE Value shfl(Value value, int rank) const {
        return __shfl_sync(_lanes, value, rank, Size);
    }
    template <class Value> GPUTUI_DEVICE Value shfl_up(Value value, unsigned by) const {
        return __shfl_up_sync(_lanes, value, by, Size);
    }
    template <class Value> GPUTUI_DEVICE Value shfl_down(Value value, unsigned by) const {
        return __shfl_down_sync(_lanes, value, by, Size);
    }
    template <class Value> GPUTUI_DEVICE Value shfl_xor(Value value, unsigned bits) const {
        return __shfl_xor_sync(_lanes, value, bits, Size);
    }

    static GPUTUI_DEVICE unsigned _first() { return Size == 32 ? 0 : __gputui::lane() & -Size; }
};

// A tile of several warps, which exchange values through shared memory.
template <unsigned Size> struct _tile<Size, true> : thread_group {
    GPUTUI_DEVICE explicit _tile(const thread_group& parent)
        : thread_group(TILE, thread_rank(), Size), _meta_rank(parent._rank / Size), _meta_size(parent._size / Size) {}
    static GPUTUI_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    static GPUTUI_DEVICE constexpr unsigned size() { return Size; }
    static GPUTUI_DEVICE constexpr unsigned num_threads() { return Size; }
    GPUTUI_DEVICE unsigned meta_group_rank() const { return _meta_rank; }
    GPUTUI_DEVICE unsigned meta_group_size() const { return _meta_size; }
    static GPUTUI_DEVICE void sync() { __gputui::tile_sync(Size); }
    static GPUTUI_DEVICE int any(int vote) {
        return _across_warps(__any_sync(~0u, vote), [](int a, int b) { return a | b; });
    }
    static GPUTUI_DEVICE int all(int vote) {
        return _across_warps(__all_sync(~0u, vote), [](int a, int b) { return a & b; });
    }
    template <class Value> static GPUTUI_DEVICE Value shfl(Value value, int rank) {
        unsigned warp = 0, wanted = rank % Size / 32;
        return _across_warps(Value(__shfl_sync(~0u, value, rank)),
                             [&](Value a, Value b) { return ++warp == wanted ? b : a; });
    }

    // Combines one value from each warp, in order.
    template <class Value, class Combine> static GPUTUI_DEVICE Value _across_warps(Value value, Combine combine) {
        __shared__ __gputui::Unconstructed<Value> slots[32];
        unsigned warp = thread_block::thread_rank() / 32, first = warp & -(Size / 32);
        if (__gputui::lane() == 0) slots[warp].value = value;
        sync();
        Value total = slots[first].value;
        for (unsigned next = 1; next < Size / 32; ++next) total = combine(total, slots[first + next].value);
        sync();
        return total;
    }
    unsigned _meta_rank, _meta_size;
};

template <unsigned Size, class Parent = void> struct thread_block_tile : thread_block_tile<Size> {
    using thread_block_tile<Size>::thread_block_tile;
};
template <unsigned Size> struct thread_block_tile<Size, void> : _tile<Size> {
    static_assert(Size && Size <= 1024 && !(Size & (Size - 1)), "the size of a tile must be a power of two");
    using _tile<Size>::_tile;
};

// Older GPUs need this room for large tiles.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {
    char _unused;
};

GPUTUI_DEVICE grid_group this_grid() { return {}; }
GPUTUI_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned Size> GPUTUI_DEVICE thread_block this_thread_block(block_tile_memory<Size>&) { return {}; }
GPUTUI_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block()); }
GPUTUI_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
GPUTUI_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return thread_block_tile<Size, Parent>(parent);
}

GPUTUI_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    unsigned number = parent._rank / size;
    coalesced_group tile(parent._lanes == ~0u ? ~0u >> (32 - size) << (__gputui::lane() & -size)
                                              : __match_any_sync(parent._lanes, number));
    tile._meta_rank = number, tile._meta_size = (parent._size + size - 1) / size;
    return tile;
}

template <class Label> GPUTUI_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
    return coalesced_group(__match_any_sync(parent._lanes, label));
}
GPUTUI_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
    return labeled_partition(parent, side);
}

template <class Group, class Function, class... Arguments>
GPUTUI_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(arguments...);
}

template <class Group> GPUTUI_DEVICE void sync(const Group& group) { group.sync(); }
template <class Group> GPUTUI_DEVICE void synchronize(const Group& group) { group.sync(); }
template <class Group> GPUTUI_DEVICE auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> GPUTUI_DEVICE auto group_size(const Group& group) { return group.size(); }

}
#endif
