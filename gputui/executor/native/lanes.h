// Working on all 32 lanes at once.
#pragma once
#include "machine.h"

#define EXPORT extern "C"
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define EACH_LANE(lane, mask) for (Mask rest_ = (mask), lane; rest_ && (lane = first(rest_), true); rest_ &= rest_ - 1)
#define EACH_WARP(warp, block) for (Warp* warp = (block)->warps; warp < (block)->warps + (block)->warp_count; warp++)

EXPORT void* calloc(u64, u64);
EXPORT void free(void*);

constexpr u32 WARP = 32;
constexpr Mask ALL = ~0u;

template <class T> using Lanes = T __attribute__((ext_vector_type(WARP)));

#define LANE_NUMBERS {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, \
                      16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}

INLINE u32 first(Mask mask) { return __builtin_ctz(mask); }
INLINE u32 count(Mask mask) { return __builtin_popcount(mask); }
template <class T> INLINE T larger(T a, T b) { return a > b ? a : b; }
template <class T> INLINE T smaller(T a, T b) { return a < b ? a : b; }

template <class T> INLINE T read(const void* from) {
    T value;
    __builtin_memcpy(&value, from, sizeof value);
    return value;
}

template <class T> INLINE void write(void* to, T value) { __builtin_memcpy(to, &value, sizeof value); }

template <class T, class V> INLINE Lanes<T> convert(V values) { return __builtin_convertvector(values, Lanes<T>); }

// The lanes for which a comparison holds.
template <class V> INLINE Mask where(V comparison) { return __builtin_bit_cast(Mask, convert<bool>(comparison)); }

template <class V> INLINE V choose(Mask mask, V yes, V no) { return __builtin_bit_cast(Lanes<bool>, mask) ? yes : no; }

template <class V> INLINE V from_lane_below(V v) {
    return __builtin_shufflevector(v, v, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20,
                                   21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
}

// One lane for each distinct value: the lowest that holds it.
INLINE Mask leaders(Lanes<i32> values, Mask mask) {
    Mask lowest = mask & -mask, followers = mask ^ lowest;
    bool unbroken = !((mask + lowest) & mask);
    Lanes<i32> below = from_lane_below(values);
    if (unbroken && !(where(values < below) & followers)) return lowest | (where(values != below) & followers);
    Mask repeats = 0;
    EACH_LANE(lane, mask) repeats |= where(values == values[lane]) & (~1u << lane);
    return mask & ~repeats;
}

// Keeps the worker's first fault, and ends its run at the next loop or block.
OUT_OF_LINE void fault(Warp* warp, FaultKind kind, u32 site, u32 lane, u64 a = 0, u64 b = 0, u64 c = 0) {
    Worker* worker = warp->worker;
    if (!worker->fault.kind) worker->fault = {kind, site, warp->block->number, warp->number * WARP + lane, {a, b, c}};
    worker->halted = true;
}

INLINE u64 serve(Warp* warp, Service service, u32 site, Mask mask, const u64* first = nullptr,
                 const u64* second = nullptr) {
    using Server = u64 (*)(Warp*, u32, u32, Mask, const u64*, const u64*);
    return Server(warp->worker->launch->serve)(warp, service, site, mask, first, second);
}
