// Loads, stores and block copies. Values are passed as 32 lanes of the first part, then 32 of the next.
#include "route.h"

template <class T> using Eight = T __attribute__((ext_vector_type(8)));

template <class T> INLINE Eight<T> eight_lanes(const u8* start, const AccessPatternCache& pattern, u32 lane) {
    const u8* at = start + pattern.host_offsets[lane];
    return pattern.lanes == EIGHTS_ALIKE ? Eight<T>(read<T>(at)) : read<Eight<T>>(at);
}

template <class T> INLINE Lanes<T> gather(const u8* start, const AccessPatternCache& pattern) {
    if (pattern.lanes == CONTIGUOUS) return read<Lanes<T>>(start);
    Lanes<T> values;
    if (pattern.lanes == SCATTERED) {
#pragma unroll
        for (u32 lane = 0; lane < WARP; lane++) values[lane] = read<T>(start + pattern.host_offsets[lane]);
        return values;
    }
#pragma unroll
    for (u32 lane = 0; lane < WARP; lane += 8) write((T*)&values + lane, eight_lanes<T>(start, pattern, lane));
    return values;
}

template <class T> INLINE void load(Warp* warp, u32 site, const u64* addresses, Mask mask, T* values) {
    u64 parts = warp->worker->launch->sites[site].parts;
    if (warp->worker->checker)
        if (Mask sound = inspect(warp, site, addresses, mask, nullptr); sound != mask)
            __builtin_memset(values, 0, parts * sizeof(Lanes<T>)), mask = sound;
    EACH_ROUTE(start, pattern, warp, site, addresses, mask) {
        for (u64 part = 0; part < parts; part++, start += sizeof(T)) {
            T* out = values + part * WARP;
            if (pattern.mask == mask)
                write(out, gather<T>(start, pattern));
            else
                EACH_LANE(lane, pattern.mask) out[lane] = read<T>(start + pattern.host_offsets[lane]);
        }
    }
}

template <class T> INLINE void store(Warp* warp, u32 site, const u64* addresses, Mask mask, const T* values) {
    u64 parts = warp->worker->launch->sites[site].parts;
    warp->worker->changes++;
    if (warp->worker->checker) mask = inspect(warp, site, addresses, mask, values);
    EACH_ROUTE(start, pattern, warp, site, addresses, mask) {
        for (u64 part = 0; part < parts; part++, start += sizeof(T)) {
            const T* in = values + part * WARP;
            if (pattern.lanes == CONTIGUOUS && pattern.mask == ALL)
                write(start, read<Lanes<T>>(in));
            else
                EACH_LANE(lane, pattern.mask) write(start + pattern.host_offsets[lane], in[lane]);
        }
    }
}

#define ACCESSORS(T, bytes)                                                                        \
    EXPORT void gputui_load_##bytes(Warp* warp, u32 site, const u64* at, Mask mask, T* values) {   \
        load(warp, site, at, mask, values);                                                        \
    }                                                                                              \
    EXPORT void gputui_store_##bytes(Warp* warp, u32 site, const u64* at, Mask mask, T* values) {  \
        store(warp, site, at, mask, values);                                                       \
    }                                                                                              \
    EXPORT void gputui_gather_##bytes(Warp* warp, u32 site, u8* start, u32 parts, T* values) {     \
        for (u32 part = 0; part < parts; part++)                                                   \
            write(values + part * WARP, gather<T>(start + part * bytes, warp->worker->patterns[site])); \
    }                                                                                              \
    EXPORT void gputui_scatter_##bytes(Warp* warp, u32 site, u8* start, u32 parts, T* values) {    \
        const AccessPatternCache& pattern = warp->worker->patterns[site];                          \
        for (u32 part = 0; part < parts; part++, start += bytes)                                   \
            EACH_LANE(lane, pattern.mask) write(start + pattern.host_offsets[lane], values[part * WARP + lane]); \
    }
ACCESSORS(u8, 1)
ACCESSORS(u16, 2)
ACCESSORS(u32, 4)
ACCESSORS(u64, 8)

// memmove, or memset if `fills`, in words of 1 or 4 bytes. `site` is the load's, and the next is the store's.
EXPORT void gputui_move(Warp* warp, u32 site, const u64* to, const u64* from, const u64* sizes, Mask mask, u32 fills) {
    u64 width = warp->worker->launch->sites[site].width;
    for (u64 done = 0; !warp->worker->halted; done += width) {
        u64 sources[WARP], targets[WARP];
        union {
            u8 bytes[WARP];
            u32 words[WARP];
        } values;
        EACH_LANE(lane, mask) {
            if (done >= sizes[lane]) mask &= ~(1u << lane);
            bool backwards = !fills && to[lane] - from[lane] < sizes[lane];
            u64 offset = backwards ? sizes[lane] - width - done : done;
            sources[lane] = from[lane] + offset, targets[lane] = to[lane] + offset;
            if (width == 1)
                values.bytes[lane] = from[lane];
            else
                values.words[lane] = u8(from[lane]) * 0x01010101u;
        }
        if (!mask) return;
        if (!fills && width == 1) [[clang::noinline]]
            gputui_load_1(warp, site, sources, mask, values.bytes);
        if (!fills && width == 4) [[clang::noinline]]
            gputui_load_4(warp, site, sources, mask, values.words);
        if (width == 1) [[clang::noinline]]
            gputui_store_1(warp, site + 1, targets, mask, values.bytes);
        else [[clang::noinline]]
            gputui_store_4(warp, site + 1, targets, mask, values.words);
    }
}

// For printf: the host bytes at one lane's address, and how many follow in the same region.
EXPORT u8* gputui_locate(Warp* warp, u32 lane, u64 address, u64* available) {
    const Region* region = region_at(warp->worker->launch, address);
    *available = region ? region->address + region->size - address : 0;
    return region ? host_address(warp, *region, lane, address) : nullptr;
}
