// LLVM calls these on a CPU that cannot convert half floats itself.
#include "lanes.h"

EXPORT float __extendhfsf2(_Float16 half) {
    u32 bits = __builtin_bit_cast(u16, half), magnitude = (bits & 0x7FFF) << 13;
    u32 finite = __builtin_bit_cast(u32, __builtin_bit_cast(float, magnitude) * 0x1p112f);
    return __builtin_bit_cast(float,
                              (bits & 0x8000) << 16 | (magnitude >= 0x0F800000 ? magnitude | 0x7F800000 : finite));
}

EXPORT _Float16 __truncsfhf2(float value) {
    u32 bits = __builtin_bit_cast(u32, value), magnitude = bits & 0x7FFFFFFF;
    u32 subnormal = __builtin_bit_cast(u32, __builtin_bit_cast(float, magnitude) + 0.5f) - 0x3F000000;
    u32 normal = (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13;  // To nearest, ties to even.
    u32 half = magnitude > 0x7F800000 ? 0x7E00 : magnitude < 0x38800000 ? subnormal : smaller(normal, 0x7C00u);
    return __builtin_bit_cast(_Float16, u16((bits >> 16 & 0x8000) | half));
}
