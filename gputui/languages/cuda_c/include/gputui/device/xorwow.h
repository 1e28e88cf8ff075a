// cuRAND's default generator: a shift register of five words, plus a counter.
#pragma once
#pragma clang system_header

typedef struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

#ifdef __CUDA__
namespace __gputui {
constexpr unsigned WEYL_STEP = 362437, LOG2_SEQUENCE_LENGTH = 67;
constexpr unsigned XORWOW_JUMPS[LOG2_SEQUENCE_LENGTH + 64][5] = {
#include "gputui/device/xorwow_jumps.def"
};

GPUTUI_DEVICE void shift(unsigned (&v)[5]) {
    unsigned oldest = v[0] ^ v[0] >> 2;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
    v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
}

// Goes `count << power` steps on. The register is linear, so a far state is a sum of some of the next 160.
GPUTUI_DEVICE void jump(curandState* state, unsigned long long count, int power) {
    for (auto& v = state->v; count; count >>= 1, ++power) {
        if (!(count & 1)) continue;
        unsigned next[5] = {v[0], v[1], v[2], v[3], v[4]}, sum[5] = {};
#pragma nounroll
        for (unsigned terms : XORWOW_JUMPS[power])
#pragma unroll 4
            for (int bit = 0; bit < 32; ++bit, shift(next))
                for (int word = 0; word < 5; ++word) sum[word] ^= next[word] & -(terms >> bit & 1);
        for (int word = 0; word < 5; ++word) v[word] = sum[word];
    }
}
}

GPUTUI_DEVICE void skipahead_sequence(unsigned long long count, curandState* state) {
    __gputui::jump(state, count, __gputui::LOG2_SEQUENCE_LENGTH);
}

GPUTUI_DEVICE void skipahead(unsigned long long count, curandState* state) {
    __gputui::jump(state, count, 0);
    state->d += __gputui::WEYL_STEP * unsigned(count);
}

GPUTUI_DEVICE void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                               curandState* state) {
    unsigned low = 1099087573u * (unsigned(seed) ^ 0xaad26b49),
             high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefdd);
    curandState fresh = {6615241 + high + low,
                         {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    skipahead_sequence(sequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

GPUTUI_DEVICE unsigned curand(curandState* state) {
    __gputui::shift(state->v);
    return state->v[4] + (state->d += __gputui::WEYL_STEP);
}
#endif
