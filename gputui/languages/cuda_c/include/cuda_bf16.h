// bfloat16, which is the top half of a float, singly and in pairs.
#pragma once
#pragma clang system_header

#include "cuda_fp16.h"

namespace __gputui {
GPUTUI_BOTH float bfloat16_value(unsigned short bits) { return __builtin_bit_cast(float, unsigned(bits) << 16); }
GPUTUI_BOTH unsigned short bfloat16_bits(float x) {
    unsigned bits = __builtin_bit_cast(unsigned, x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;  // A tie goes to the even neighbour.
}
}

#define GPUTUI_SINGLE __nv_bfloat16
#define GPUTUI_PAIR __nv_bfloat162
#define GPUTUI_WORD bfloat16
#include "gputui/device/narrow.def"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#ifdef __CUDA__
GPUTUI_DEVICE nv_bfloat16 atomicAdd(nv_bfloat16* address, nv_bfloat16 value) {
    for (nv_bfloat16 seen = *address, assumed;;) {
        assumed = seen;
        seen.__x = atomicCAS(&address->__x, assumed.__x, (assumed + value).__x);
        if (seen.__x == assumed.__x) return seen;
    }
}
GPUTUI_DEVICE nv_bfloat162 atomicAdd(nv_bfloat162* address, nv_bfloat162 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
#endif
