// Finds the region that holds an address, and the host bytes behind it.
#pragma once
#include "lanes.h"

INLINE Region* search(Region* regions, u64 size, u64 address) {
    while (size > 1) {
        u64 half = size / 2;
        if (regions[half].address <= address)
            regions += half, size -= half;
        else
            size = half;
    }
    return size && address - regions->address < regions->size ? regions : nullptr;
}

OUT_OF_LINE Region* region_at(const Launch* launch, u64 address) {
    Region* own = search(launch->own_regions, launch->own_region_count, address);
    return own ? own : search(launch->regions, launch->region_count, address);
}

INLINE u8* host_address(const Warp* warp, const Region& region, u32 lane, u64 address) {
    u64 offset = region.host + (address - region.address);
    if (region.space == SHARED) return warp->block->shared + offset;
    if (region.space == LOCAL) return warp->local + lane * warp->worker->launch->local_size + offset;
    return (u8*)offset;
}
