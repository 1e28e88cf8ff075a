// cuRAND's device API: the distributions, over the XORWOW and Philox generators. The numbers are the real library's.
#pragma once
#pragma clang system_header

#include "curand.h"
#include "gputui/device/philox.h"
#include "gputui/device/xorwow.h"

#define GPUTUI_OTHER_GENERATOR __attribute__((unavailable("gputui runs two of cuRAND's generators: use curandState or Philox")))
typedef curandState curandStateMRG32k3a GPUTUI_OTHER_GENERATOR, curandStateMRG32k3a_t GPUTUI_OTHER_GENERATOR,
    curandStateMtgp32 GPUTUI_OTHER_GENERATOR, curandStateMtgp32_t GPUTUI_OTHER_GENERATOR,
    curandStateSobol32 GPUTUI_OTHER_GENERATOR, curandStateSobol32_t GPUTUI_OTHER_GENERATOR;

#ifdef __CUDA__
// These lie in (0, 1].
template <class State> GPUTUI_DEVICE float curand_uniform(State* state) { return curand(state) * 0x1p-32f + 0x1p-33f; }
namespace __gputui {
template <class State> GPUTUI_DEVICE double uniform_of_two_words(State* state) {
    unsigned long long low = curand(state), high = curand(state);
    return (low ^ high << 21) * 0x1p-53 + 0x1p-54;
}
}
GPUTUI_DEVICE double curand_uniform_double(curandState* state) { return __gputui::uniform_of_two_words(state); }
GPUTUI_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* state) {
    return curand(state) * 0x1p-32 + 0x1p-32;
}

// Box and Muller's method makes two at a time.
template <class State> GPUTUI_DEVICE float2 curand_normal2(State* state) {
    constexpr float step = 0x1p-32f * 6.2831855f;
    float radius = sqrtf(-2 * logf(curand_uniform(state))), angle = curand(state) * step + step / 2;
    return {radius * __sinf(angle), radius * __cosf(angle)};
}

template <class State> GPUTUI_DEVICE double2 curand_normal2_double(State* state) {
    double radius = sqrt(-2 * log(__gputui::uniform_of_two_words(state))),
           half_turns = 2 * __gputui::uniform_of_two_words(state);
    return {radius * sinpi(half_turns), radius * cospi(half_turns)};
}

#define GPUTUI_NORMAL(Real, suffix)                                                                                \
    template <class State> GPUTUI_DEVICE Real curand_normal##suffix(State* state) {                                \
        if (!(state->boxmuller_flag##suffix ^= 1)) return state->boxmuller_extra##suffix;                          \
        Real##2 both = curand_normal2##suffix(state);                                                              \
        state->boxmuller_extra##suffix = both.y;                                                                   \
        return both.x;                                                                                             \
    }                                                                                                              \
    template <class State> GPUTUI_DEVICE Real curand_log_normal##suffix(State* state, Real mean, Real deviation) { \
        return exp(mean + deviation * curand_normal##suffix(state));                                               \
    }
GPUTUI_NORMAL(float, )
GPUTUI_NORMAL(double, _double)

GPUTUI_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}
GPUTUI_DEVICE double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
    return {__gputui::uniform_of_two_words(state), __gputui::uniform_of_two_words(state)};
}
GPUTUI_DEVICE float4 curand_normal4(curandStatePhilox4_32_10* state) {
    float2 first = curand_normal2(state), second = curand_normal2(state);
    return {first.x, first.y, second.x, second.y};
}
#endif
