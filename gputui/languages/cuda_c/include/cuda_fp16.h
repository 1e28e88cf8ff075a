// Half precision, singly and in pairs.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

namespace __gputui {
#ifdef __CUDA_ARCH__
// The GPU computes in halves, and rounds each result once.
using HalfValue = _Float16;
GPUTUI_BOTH HalfValue half_value(unsigned short bits) { return __builtin_bit_cast(_Float16, bits); }
template <class Number> GPUTUI_BOTH unsigned short half_bits(Number x) {
    return __builtin_bit_cast(unsigned short, _Float16(x));
}
#else
// Not every host has halves.
using HalfValue = double;
GPUTUI_BOTH HalfValue half_value(unsigned short bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? __builtin_nan("") : __builtin_inf())
                                 : __builtin_ldexp(exponent ? 1024 + fraction : 2 * fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}
GPUTUI_BOTH unsigned short half_bits(double x) {
    double size = __builtin_fabs(x);
    if (x != x) return 0x7fff;
    int sign = __builtin_signbit(x) ? 0x8000 : 0, exponent = size < 0x1p-14 ? -14 : __builtin_ilogb(size);
    return sign | (size >= 65520 ? 0x7c00
                                 : ((exponent + 14) << 10) + int(__builtin_rint(__builtin_ldexp(size, 10 - exponent))));
}
#endif
}

#define GPUTUI_SINGLE __half
#define GPUTUI_PAIR __half2
#define GPUTUI_WORD half
#include "gputui/device/narrow.def"

typedef __half half;
typedef __half2 half2;

#ifdef __CUDA__
GPUTUI_DEVICE half atomicAdd(half* address, half value) {
    return __atomic_fetch_add((__gputui::HalfValue*)address, value.__value(), __ATOMIC_RELAXED);
}
GPUTUI_DEVICE half2 atomicAdd(half2* address, half2 value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
#endif
