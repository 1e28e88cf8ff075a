// Barriers, votes, shuffles, matches and reductions. `__syncthreads` itself is built into clang.
#pragma once

GPUTUI_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
GPUTUI_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
GPUTUI_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }

// Named directly, since clang's builtins for these would be refused for the GPUs of older books.
namespace __gputui {
__device__ unsigned active_lanes() __asm__("llvm.nvvm.activemask");
__device__ void sleep(unsigned) __asm__("llvm.nvvm.nanosleep");
__device__ unsigned match(unsigned, unsigned) __asm__("llvm.nvvm.match.any.sync.i32");
__device__ unsigned match(unsigned, unsigned long long) __asm__("llvm.nvvm.match.any.sync.i64");
}

GPUTUI_DEVICE unsigned __activemask() { return __gputui::active_lanes(); }
GPUTUI_DEVICE void __nanosleep(unsigned nanoseconds) { __gputui::sleep(nanoseconds); }
GPUTUI_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }

#define GPUTUI_NEEDS_SYNC(name) GPUTUI_DROPPED("use " #name "_sync, whose first argument is the mask of the lanes that take part")
#define GPUTUI_VOTE(Result, name)                                                                                \
    GPUTUI_DEVICE Result __##name##_sync(unsigned mask, int vote) { return __nvvm_vote_##name##_sync(mask, vote); } \
    GPUTUI_NEEDS_SYNC(__##name) GPUTUI_DEVICE Result __##name(int vote) { return __##name##_sync(__activemask(), vote); }
GPUTUI_VOTE(int, all)
GPUTUI_VOTE(int, any)
GPUTUI_VOTE(int, uni)
GPUTUI_VOTE(unsigned, ballot)

namespace __gputui {
// A type narrower than int travels as an int.
template <class Value> GPUTUI_DEVICE Value promoted(Value);
GPUTUI_DEVICE int promoted(bool), promoted(char), promoted(signed char), promoted(unsigned char), promoted(short),
    promoted(unsigned short);

// The hardware moves 32 bits at a time.
template <class Value, class Move> GPUTUI_DEVICE Value word_by_word(Value value, Move move) {
    int words[(sizeof value + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
    words[0] = move(words[0]);
    if constexpr (sizeof value > 4) words[1] = move(words[1]);
    if constexpr (sizeof value > 8)
        for (unsigned i = 2; i < sizeof words / 4; ++i) words[i] = move(words[i]);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}
}

#define GPUTUI_SHUFFLE(name, mode, last_lane)                                                              \
    template <class Value> GPUTUI_DEVICE auto name##_sync(unsigned mask, Value value, int lane, int width = 32) { \
        return __gputui::word_by_word<decltype(__gputui::promoted(value))>(value, [=](int word) {          \
            return __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | last_lane);         \
        });                                                                                                \
    }                                                                                                      \
    template <class Value> GPUTUI_NEEDS_SYNC(name) GPUTUI_DEVICE auto name(Value value, int lane, int width = 32) { \
        return name##_sync(__activemask(), value, lane, width);                                            \
    }
GPUTUI_SHUFFLE(__shfl, idx, 31)
GPUTUI_SHUFFLE(__shfl_up, up, 0)
GPUTUI_SHUFFLE(__shfl_down, down, 31)
GPUTUI_SHUFFLE(__shfl_xor, bfly, 31)

template <class Value> GPUTUI_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {
    if constexpr (sizeof value == 8)
        return __gputui::match(mask, __builtin_bit_cast(unsigned long long, value));
    else
        return __gputui::match(mask, __builtin_bit_cast(unsigned, +value));
}

template <class Value> GPUTUI_DEVICE unsigned __match_all_sync(unsigned mask, Value value, int* agreed) {
    *agreed = __match_any_sync(mask, value) == __ballot_sync(mask, true);
    return *agreed ? mask : 0;
}

namespace __gputui {
// Every lane of `mask` gets the result.
template <class Value, class Combine> GPUTUI_DEVICE Value reduce_lanes(unsigned mask, Value value, Combine combine) {
    mask = __ballot_sync(mask, true);
    if (mask == ~0u) {
        for (int distance = 16; distance; distance /= 2)
            value = combine(value, Value(__shfl_xor_sync(mask, value, distance)));
        return value;
    }
    Value total = __shfl_sync(mask, value, __ffs(mask) - 1);
    for (unsigned rest = mask; rest &= rest - 1;)
        total = combine(total, Value(__shfl_sync(mask, value, __ffs(rest) - 1)));
    return total;
}
}

#define GPUTUI_REDUCE(Whole, name, combined)                                                       \
    GPUTUI_REPLACEABLE GPUTUI_DEVICE Whole __reduce_##name##_sync(unsigned mask, Whole value) {    \
        return __gputui::reduce_lanes(mask, value, [](Whole a, Whole b) { return Whole(combined); }); \
    }
GPUTUI_REDUCE(int, add, unsigned(a) + b)
GPUTUI_REDUCE(int, min, a < b ? a : b)
GPUTUI_REDUCE(int, max, a > b ? a : b)
GPUTUI_REDUCE(unsigned, add, a + b)
GPUTUI_REDUCE(unsigned, min, a < b ? a : b)
GPUTUI_REDUCE(unsigned, max, a > b ? a : b)
GPUTUI_REDUCE(unsigned, and, a& b)
GPUTUI_REDUCE(unsigned, or, a | b)
GPUTUI_REDUCE(unsigned, xor, a ^ b)
