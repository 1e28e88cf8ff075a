// The __v intrinsics, which treat a word as four bytes or two shorts. Each row gives the result for one part.
#pragma once

namespace __gputui {
template <class Part> GPUTUI_DEVICE int saturated(int value) {
    constexpr int span = 1 << 8 * sizeof(Part), least = Part(-1) < 0 ? -span / 2 : 0;
    return value < least ? least : value < least + span ? value : least + span - 1;
}

template <class Part, bool summed, class Combine>
GPUTUI_DEVICE unsigned part_by_part(unsigned x, unsigned y, Combine combine) {
    constexpr int bits = 8 * sizeof(Part);
    unsigned result = 0;
#pragma unroll
    for (int shift = 0; shift < 32; shift += bits)
        result += (unsigned(combine(Part(x >> shift), Part(y >> shift))) & ((1u << bits) - 1)) << (summed ? 0 : shift);
    return result;
}
}

#define GPUTUI_SIMD_OF(name, Whole, summed, value)                                                     \
    GPUTUI_REPLACEABLE GPUTUI_DEVICE unsigned name(unsigned x, unsigned y) {                           \
        using Part = Whole;                                                                            \
        return __gputui::part_by_part<Part, summed>(x, y, [](int a, int b) { return int(value); });    \
    }
#define GPUTUI_SIMD(name, sign, summed, value) \
    GPUTUI_SIMD_OF(__v##name##2, sign short, summed, value) GPUTUI_SIMD_OF(__v##name##4, sign char, summed, value)
#define GPUTUI_SIMD_BOTH_SIGNS(name, summed, value) \
    GPUTUI_SIMD(name##s, signed, summed, value) GPUTUI_SIMD(name##u, unsigned, summed, value)
#define GPUTUI_SIMD_ORDER(name, sign) \
    GPUTUI_SIMD_BOTH_SIGNS(cmp##name, false, -(a sign b)) GPUTUI_SIMD_BOTH_SIGNS(set##name, false, a sign b)

GPUTUI_SIMD(add, unsigned, false, a + b)
GPUTUI_SIMD(sub, unsigned, false, a - b)
GPUTUI_SIMD(addss, signed, false, __gputui::saturated<Part>(a + b))
GPUTUI_SIMD(addus, unsigned, false, __gputui::saturated<Part>(a + b))
GPUTUI_SIMD(subss, signed, false, __gputui::saturated<Part>(a - b))
GPUTUI_SIMD(subus, unsigned, false, __gputui::saturated<Part>(a - b))
GPUTUI_SIMD(haddu, unsigned, false, (a + b) / 2)
GPUTUI_SIMD_BOTH_SIGNS(avg, false, (a + b + (a + b >= 0)) >> 1)
GPUTUI_SIMD_BOTH_SIGNS(min, false, a < b ? a : b)
GPUTUI_SIMD_BOTH_SIGNS(max, false, a > b ? a : b)
GPUTUI_SIMD_BOTH_SIGNS(absdiff, false, a > b ? a - b : b - a)
GPUTUI_SIMD_BOTH_SIGNS(sad, true, a > b ? a - b : b - a)
GPUTUI_SIMD(cmpeq, unsigned, false, -(a == b))
GPUTUI_SIMD(cmpne, unsigned, false, -(a != b))
GPUTUI_SIMD(seteq, unsigned, false, a == b)
GPUTUI_SIMD(setne, unsigned, false, a != b)
GPUTUI_SIMD_ORDER(lt, <)
GPUTUI_SIMD_ORDER(le, <=)
GPUTUI_SIMD_ORDER(gt, >)
GPUTUI_SIMD_ORDER(ge, >=)

#define GPUTUI_SIMD_UNARY(parts)                                                                            \
    GPUTUI_REPLACEABLE GPUTUI_DEVICE unsigned __vabs##parts(unsigned x) { return __vabsdiffs##parts(x, 0); } \
    GPUTUI_REPLACEABLE GPUTUI_DEVICE unsigned __vneg##parts(unsigned x) { return __vsub##parts(0, x); }
GPUTUI_SIMD_UNARY(2)
GPUTUI_SIMD_UNARY(4)
