// Philox 4x32-10: each value of a 128-bit counter is scrambled into four numbers, so skipping ahead is an addition.
#pragma once
#pragma clang system_header

typedef struct curandStatePhilox4_32_10 {
    ulonglong2 counter;
    uint4 output;
    uint2 key;
    unsigned used;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

#ifdef __CUDA__
namespace __gputui {
GPUTUI_DEVICE void advance(curandStatePhilox4_32_10* state, unsigned long long low, unsigned long long high) {
    auto& [place, stream] = state->counter;
    place += low;
    stream += high + (place < low);
    uint4 v = {unsigned(place), unsigned(place >> 32), unsigned(stream), unsigned(stream >> 32)};
    uint2 key = state->key;
#pragma unroll
    for (int round = 0; round < 10; ++round, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        unsigned long long first = 0xd2511f53ull * v.x, second = 0xcd9e8d57ull * v.z;
        v = {unsigned(second >> 32) ^ v.y ^ key.x, unsigned(second), unsigned(first >> 32) ^ v.w ^ key.y,
             unsigned(first)};
    }
    state->output = v;
}
}

GPUTUI_DEVICE void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
    __gputui::advance(state, 0, count);
}

GPUTUI_DEVICE void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
    unsigned used = state->used + count % 4;
    state->used = used % 4;
    __gputui::advance(state, count / 4 + used / 4, 0);
}

GPUTUI_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                               curandStatePhilox4_32_10* state) {
    curandStatePhilox4_32_10 fresh = {{0, sequence}, {}, {unsigned(seed), unsigned(seed >> 32)}};
    skipahead(offset, &fresh);
    *state = fresh;
}

GPUTUI_DEVICE unsigned curand(curandStatePhilox4_32_10* state) {
    uint4 all = state->output;
    unsigned used = state->used, next = used == 0 ? all.x : used == 1 ? all.y : used == 2 ? all.z : all.w;
    state->used = (used + 1) % 4;
    if (used == 3) __gputui::advance(state, 1, 0);
    return next;
}

GPUTUI_DEVICE uint4 curand4(curandStatePhilox4_32_10* state) {
    return {curand(state), curand(state), curand(state), curand(state)};
}
#endif
