// Integer division. CPUs have no vector form of it, and they trap where a GPU just answers with all ones.
#include "lanes.h"

constexpr u64 EXACT_IN_A_DOUBLE = 1ull << 52;

// Both operands are widened to 64 bits. The answer replaces `values`.
EXPORT void gputui_divide(u64* values, const u64* divisors, Mask mask, u32 is_signed, u32 wants_remainder) {
    auto a = read<Lanes<u64>>(values), b = read<Lanes<u64>>(divisors);
    u64 bias = is_signed ? EXACT_IN_A_DOUBLE / 2 : 0;
    Mask easy = mask & where(((a + bias) | (b + bias)) < EXACT_IN_A_DOUBLE) & where(b != 0);
    if (easy == mask) {
        auto dividends = convert<double>(convert<i64>(choose(easy, a, Lanes<u64>(0))));
        auto quotients =
            convert<u64>(convert<i64>(dividends / convert<double>(convert<i64>(choose(easy, b, Lanes<u64>(1))))));
        return write(values, wants_remainder ? a - quotients * b : quotients);
    }
    EACH_LANE(lane, mask) {
        u64 x = values[lane], y = divisors[lane];
        u64 quotient = !y ? 0 : !is_signed ? x / y : i64(y) == -1 ? -x : i64(x) / i64(y);
        values[lane] = !y ? ~0ull : wants_remainder ? x - quotient * y : quotient;
    }
}
