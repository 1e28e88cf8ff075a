// The functions of NVIDIA's libdevice that the C library lacks, on Linux, macOS or Windows.
// All are pure functions of scalars; one with several results is split into one function for each.

#pragma clang fp contract(off)

using u32 = unsigned int;
using i64 = long long;
using u64 = unsigned long long;

extern "C" {
double sin(double), cos(double), tanh(double), exp2(double), log2(double);
double exp(double), log(double), pow(double, double), cbrt(double), hypot(double, double);
double erf(double), erfc(double), fmod(double, double), remainder(double, double), nextafter(double, double);
double ldexp(double, int), frexp(double, int*), fma(double, double, double);
float nextafterf(float, float), fmaf(float, float, float);
}

namespace {

constexpr double PI = 3.14159265358979323846, SQRT_PI = 1.77245385090551602730, SQRT_2 = 1.41421356237309504880;
constexpr double EULER = 0.57721566490153286061, INF = __builtin_inf(), NOT_A_NUMBER = __builtin_nan("");

double magnitude(double x) { return __builtin_fabs(x); }
double root(double x) { return __builtin_sqrt(x); }
double with_sign(double x, double sign) { return __builtin_copysign(x, sign); }
bool finite(double x) { return magnitude(x) < INF; }
template <class To, class From> To bits_as(From value) { return __builtin_bit_cast(To, value); }

// Directed rounding. The host rounds to nearest, and the sign of the error says whether to step once more.

enum Mode { rn, rz, ru, rd };

double step(double x, double towards) { return nextafter(x, towards); }
float step(float x, double towards) { return nextafterf(x, float(towards)); }

// `excess` has the sign of the exact result less `nearest`.
template <class T> T directed(T nearest, double excess, Mode mode) {
    if (excess > 0 && (mode == ru || (mode == rz && nearest < 0))) return step(nearest, INF);
    if (excess < 0 && (mode == rd || (mode == rz && nearest > 0))) return step(nearest, -INF);
    return nearest;
}

// Finite operands that overflow have an exact result on the near side of infinity.
double settle(double nearest, double excess, bool finite_operands, Mode mode) {
    return directed(nearest, finite_operands && !finite(nearest) ? -nearest : excess, mode);
}

double sum_error(double a, double b) {
    double sum = a + b, b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}

double add(double a, double b, Mode mode) {
    if (a + b == 0 && mode == rd) return -(-a - b);
    return settle(a + b, sum_error(a, b), finite(a) && finite(b), mode);
}

double multiply(double a, double b, Mode mode) {
    return settle(a * b, fma(a, b, -(a * b)), finite(a) && finite(b), mode);
}

double divide(double a, double b, Mode mode) {
    return settle(a / b, fma(-(a / b), b, a) * with_sign(1, b), finite(a) && b != 0, mode);
}

double square_root(double a, Mode mode) { return directed(root(a), fma(-root(a), root(a), a), mode); }

// The error term is Boldo and Muller's.
double multiply_add(double a, double b, double c, Mode mode) {
    double nearest = fma(a, b, c), product = a * b, product_error = fma(a, b, -product), low = c + product_error;
    double excess = (((product + low) - nearest) + sum_error(product, low)) + sum_error(c, product_error);
    return settle(nearest, excess, finite(a) && finite(b) && finite(c), mode);
}

float narrow(double x, Mode mode) { return directed(float(x), x - float(x), mode); }

template <class T, class Integer> T from_integer(Integer n, Mode mode) {
    // Both halves are exact as doubles, and so is their distance from the rounded value.
    double high = double(n >> 16 >> 16) * 0x1p32, low = double(u32(n));
    return directed(T(n), (high - double(T(n))) + low, mode);
}

// Out of range saturates, as the `cvt` instruction does.
template <class Integer> Integer to_integer(double x, Mode mode) {
    constexpr bool is_signed = Integer(-1) < 0;
    constexpr u64 most = ~0ull >> (64 - 8 * sizeof(Integer) + is_signed);
    if (x != x) return sizeof(Integer) == 8 ? Integer(1ull << 63) : 0;
    x = mode == rn   ? __builtin_rint(x)
        : mode == rz ? __builtin_trunc(x)
        : mode == ru ? __builtin_ceil(x)
                     : __builtin_floor(x);
    if (x >= double(most)) return Integer(most);
    if (x <= (is_signed ? -double(most) - 1 : 0)) return is_signed ? Integer(~most) : 0;
    return Integer(x);
}

// Special functions, all computed in double precision.

double sine_of_half_turns(double x) {
    if (!finite(x)) return NOT_A_NUMBER;
    double reduced = remainder(x, 2);
    if (magnitude(reduced) > 0.5) reduced = with_sign(1, reduced) - reduced;
    return reduced == 0 ? with_sign(0, x) : sin(PI * reduced);
}

double cosine_of_half_turns(double x) {
    if (!finite(x)) return NOT_A_NUMBER;
    double reduced = magnitude(remainder(x, 2));
    return reduced < 0.25 ? cos(PI * reduced) : sin(PI * (0.5 - reduced));
}

double scaled_erfc(double x) {
    if (x < -27) return INF;
    if (!(x >= 25)) return exp(x * x) * (1 + fma(x, x, -(x * x))) * erfc(x);
    double term = 1, sum = 1;
    for (int k = 1; k < 10; ++k) sum += term *= -(2 * k - 1) / (2 * x * x);
    return sum / (x * SQRT_PI);
}

double inverse_erf_near_zero(double y) {
    double x = y * SQRT_PI / 2;
    for (int i = 0; i < 6; ++i) x -= (erf(x) - y) * SQRT_PI / 2 * exp(x * x);
    return x;
}

double inverse_erfc(double y) {
    if (!(y > 0 && y < 2)) return y == 0 ? INF : y == 2 ? -INF : NOT_A_NUMBER;
    if (y > 1.5) return -inverse_erfc(2 - y);
    if (y >= 0.5) return inverse_erf_near_zero(1 - y);
    // Newton's method on the logarithm, which does not underflow.
    double x = root(-log(y));
    for (int i = 0; i < 8; ++i) x += (log(scaled_erfc(x)) - x * x - log(y)) * SQRT_PI / 2 * scaled_erfc(x);
    return x;
}

double inverse_erf(double y) {
    return magnitude(y) <= 0.5 ? inverse_erf_near_zero(y) : with_sign(inverse_erfc(1 - magnitude(y)), y);
}

struct Bessel {
    double j, y;
};

// Hankel's expansion, for order 0 or 1 and large x.
Bessel bessel_far(int order, double x) {
    double sums[2] = {1, 0}, term = 1;
    for (int k = 1; k < 24; ++k) {
        term *= (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
        sums[k % 2] += k & 2 ? -term : term;
    }
    double plus = sin(x) + cos(x), minus = sin(x) - cos(x), scale = 1 / root(PI * x);
    double cosine = order ? minus : plus, sine = order ? -plus : minus;
    return {scale * (sums[0] * cosine - sums[1] * sine), scale * (sums[0] * sine + sums[1] * cosine)};
}

// Miller's downward recurrence. Y is by Neumann's series, and valid for order 0 or 1.
Bessel bessel_near(int order, double x) {
    double above = 0, here = 1, wanted = 0, norm = 0, series = 0;
    for (i64 k = i64(1.2 * (order > x ? order : x)) + 50; k > 0; --k) {
        double half = double(k / 2), sign = k & 2 ? -1 : 1;
        if (k == order) wanted = here;
        if (k % 2 == 0) norm += 2 * here;
        if (k > 1 && k % 2 == order) series += sign * here * (order ? k / (half * (half + 1)) : 2 / half);
        double below = 2 * k * here / x - above, shrink = magnitude(below) > 1 ? 1 / magnitude(below) : 1;
        above = here * shrink, here = below * shrink, wanted *= shrink, norm *= shrink, series *= shrink;
    }
    norm += here;
    double j = (order ? wanted : here) / norm;
    return {j, 2 / PI * ((log(x / 2) + EULER - order) * j - (series + order * here / x) / norm)};
}

double bessel_upwards(int order, double x, double Bessel::* kind) {
    auto start = x < 25 ? bessel_near : bessel_far;
    double below = start(0, x).*kind, here = start(1, x).*kind;
    for (int k = 1; k < order && finite(here); ++k) {
        double next = 2 * k / x * here - below;
        below = here, here = next;
    }
    return order ? here : below;
}

double bessel_j(int order, double x) {
    if (order < 0 || x != x) return NOT_A_NUMBER;
    if (x < 0) return order % 2 ? -bessel_j(order, -x) : bessel_j(order, -x);
    if (x < 1e-150) return order == 0 ? 1 : order == 1 ? x / 2 : 0;
    if (x == INF) return 0;
    return x < 25 || order > x ? bessel_near(order, x).j : bessel_upwards(order, x, &Bessel::j);
}

double bessel_y(int order, double x) {
    if (order < 0 || !(x >= 0)) return NOT_A_NUMBER;
    if (x < 1e-150) return order == 0 ? 2 / PI * (log(x / 2) + EULER) : order == 1 ? -2 / (PI * x) : -INF;
    return x == INF ? 0 : bessel_upwards(order, x, &Bessel::y);
}

// The power series, whose terms all have one sign.
double modified_bessel(int order, double x) {
    double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; magnitude(term) > magnitude(sum) * 0x1p-54; ++k) sum += term *= x * x / (4.0 * k * (k + order));
    return x != x ? x : sum;
}

double integer_power(double x, int n) {
    double result = 1;
    for (u32 rest = n < 0 ? -u32(n) : u32(n); rest; rest >>= 1, x *= x)
        if (rest & 1) result *= x;
    return n < 0 ? 1 / result : result;
}

double mantissa(double x) {
    int exponent;
    return frexp(x, &exponent);
}

int binary_exponent(double x) {
    int exponent = 0;
    frexp(x, &exponent);
    return finite(x) ? exponent : 0;
}

// The quotient's low three bits, with its sign.
int low_quotient(double x, double y) {
    if (!finite(x) || !finite(y) || y == 0) return 0;
    double reduced = fmod(magnitude(x), 8 * magnitude(y));
    int quotient = int(__builtin_rint((reduced - remainder(reduced, magnitude(y))) / magnitude(y))) & 7;
    return (x < 0) != (y < 0) ? -quotient : quotient;
}

// The special function unit's instructions. The fast intrinsics are made of these as on a GPU, with each step rounded.

float ex2(float x) { return float(exp2(x)); }
float lg2(float x) { return float(log2(x)); }

// An angle is scaled to turns, and then held in fixed point. So the error is absolute, and grows with the angle.
double angle_of(float x) {
    double turns = narrow(double(x) * float(0.5 / PI), rz);
    return 2 * PI * __builtin_trunc((turns - __builtin_trunc(turns)) * 0x1p25) * 0x1p-25;
}

float fast_quotient(float a, float b) { return a * (magnitude(b) > 0x1p126 ? float(with_sign(0, b)) : 1 / b); }

u64 high_product(u64 a, u64 b) {
    u64 middle = (a >> 32) * u32(b) + (u64(u32(a)) * u32(b) >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((u32(a) * (b >> 32) + u32(middle)) >> 32);
}

}  // namespace

#define BOTH_1(name, value)                    \
    double __nv_##name(double x) { return value; } \
    float __nv_##name##f(float x) { return float(__nv_##name(x)); }
#define BOTH_2(name, value)                              \
    double __nv_##name(double x, double y) { return value; } \
    float __nv_##name##f(float x, float y) { return float(__nv_##name(x, y)); }
#define BOTH_WITH_EXPONENT(name, value)               \
    double __nv_##name(double x, int n) { return value; } \
    float __nv_##name##f(float x, int n) { return float(__nv_##name(x, n)); }

// Rounding twice in one direction is rounding once. Rounding twice to nearest is too, for all but the fused operation.
#define IN_MODE(m)                                                                                                   \
    double __nv_dadd_##m(double a, double b) { return add(a, b, m); }                                                \
    double __nv_dsub_##m(double a, double b) { return add(a, -b, m); }                                               \
    double __nv_dmul_##m(double a, double b) { return multiply(a, b, m); }                                           \
    double __nv_ddiv_##m(double a, double b) { return divide(a, b, m); }                                             \
    double __nv_drcp_##m(double a) { return divide(1, a, m); }                                                       \
    double __nv_dsqrt_##m(double a) { return square_root(a, m); }                                                    \
    double __nv_fma_##m(double a, double b, double c) { return multiply_add(a, b, c, m); }                           \
    float __nv_fadd_##m(float a, float b) { return narrow(add(a, b, m), m); }                                        \
    float __nv_fsub_##m(float a, float b) { return narrow(add(a, -b, m), m); }                                       \
    float __nv_fmul_##m(float a, float b) { return narrow(double(a) * b, m); }                                       \
    float __nv_fdiv_##m(float a, float b) { return narrow(divide(a, b, m), m); }                                     \
    float __nv_frcp_##m(float a) { return narrow(divide(1, a, m), m); }                                              \
    float __nv_fsqrt_##m(float a) { return narrow(square_root(a, m), m); }                                           \
    float __nv_fmaf_##m(float a, float b, float c) { return m == rn ? fmaf(a, b, c) : narrow(add(double(a) * b, c, m), m); } \
    float __nv_double2float_##m(double x) { return narrow(x, m); }                                                   \
    CONVERSIONS(m, float, int, int) CONVERSIONS(m, float, uint, u32) CONVERSIONS(m, float, ll, i64)                  \
    CONVERSIONS(m, float, ull, u64) CONVERSIONS(m, double, int, int) CONVERSIONS(m, double, uint, u32)               \
    CONVERSIONS(m, double, ll, i64) CONVERSIONS(m, double, ull, u64)
#define CONVERSIONS(m, real, name, Integer)                                     \
    Integer __nv_##real##2##name##_##m(real x) { return to_integer<Integer>(x, m); } \
    real __nv_##name##2##real##_##m(Integer n) { return from_integer<real>(n, m); }

extern "C" {

IN_MODE(rn)
IN_MODE(rz)
IN_MODE(ru)
IN_MODE(rd)

BOTH_1(rsqrt, 1 / root(x))
BOTH_1(rcbrt, 1 / cbrt(x))
BOTH_1(exp10, pow(10, x))
BOTH_1(sinpi, sine_of_half_turns(x))
BOTH_1(cospi, cosine_of_half_turns(x))
BOTH_1(erfcx, scaled_erfc(x))
BOTH_1(erfinv, inverse_erf(x))
BOTH_1(erfcinv, inverse_erfc(x))
BOTH_1(normcdf, erfc(-x / SQRT_2) / 2)
BOTH_1(normcdfinv, -SQRT_2* inverse_erfc(2 * x))
BOTH_1(j0, bessel_j(0, x))
BOTH_1(j1, bessel_j(1, x))
BOTH_1(y0, bessel_y(0, x))
BOTH_1(y1, bessel_y(1, x))
BOTH_1(cyl_bessel_i0, modified_bessel(0, x))
BOTH_1(cyl_bessel_i1, modified_bessel(1, x))
BOTH_2(hypot, hypot(x, y))
BOTH_2(rhypot, 1 / hypot(x, y))
BOTH_WITH_EXPONENT(ldexp, ldexp(x, n))
BOTH_WITH_EXPONENT(powi, integer_power(x, n))

double __nv_jn(int n, double x) { return bessel_j(n, x); }
double __nv_yn(int n, double x) { return bessel_y(n, x); }
float __nv_jnf(int n, float x) { return float(bessel_j(n, x)); }
float __nv_ynf(int n, float x) { return float(bessel_y(n, x)); }
float __nv_frsqrt_rn(float x) { return __nv_rsqrtf(x); }
float __nv_fdividef(float a, float b) { return a / b; }
float __nv_fast_sinf(float x) { return float(sin(angle_of(x))); }
float __nv_fast_cosf(float x) { return float(cos(angle_of(x))); }
float __nv_fast_tanf(float x) { return fast_quotient(__nv_fast_sinf(x), __nv_fast_cosf(x)); }
float __nv_fast_tanhf(float x) { return bits_as<float>((bits_as<u32>(float(tanh(x))) + 64) & -128); }
float __nv_fast_expf(float x) { return ex2(x * 1.44269504f); }
float __nv_fast_exp10f(float x) { return ex2(x * 3.32192809f); }
float __nv_fast_log2f(float x) { return lg2(x); }
float __nv_fast_logf(float x) { return lg2(x) * 0.693147181f; }
float __nv_fast_log10f(float x) { return lg2(x) * 0.301029996f; }
float __nv_fast_powf(float x, float y) { return ex2(y * lg2(x)); }
float __nv_fast_fdividef(float a, float b) { return fast_quotient(a, b); }
float __nv_saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }

double __nv_frexp_mantissa(double x) { return mantissa(x); }
float __nv_frexpf_mantissa(float x) { return float(mantissa(x)); }
int __nv_frexp_exponent(double x) { return binary_exponent(x); }
int __nv_frexpf_exponent(float x) { return binary_exponent(x); }
int __nv_remquo_quotient(double x, double y) { return low_quotient(x, y); }
int __nv_remquof_quotient(float x, float y) { return low_quotient(x, y); }

int __nv_isnand(double x) { return x != x; }
int __nv_isnanf(float x) { return x != x; }
int __nv_isinfd(double x) { return magnitude(x) == INF; }
int __nv_isinff(float x) { return magnitude(x) == INF; }
int __nv_isfinited(double x) { return finite(x); }
int __nv_finitef(float x) { return finite(x); }
int __nv_signbitd(double x) { return bits_as<i64>(x) < 0; }
int __nv_signbitf(float x) { return bits_as<int>(x) < 0; }

int __nv_float_as_int(float x) { return bits_as<int>(x); }
float __nv_int_as_float(int n) { return bits_as<float>(n); }
i64 __nv_double_as_longlong(double x) { return bits_as<i64>(x); }
double __nv_longlong_as_double(i64 n) { return bits_as<double>(n); }
int __nv_double2hiint(double x) { return int(bits_as<u64>(x) >> 32); }
int __nv_double2loint(double x) { return int(bits_as<u64>(x)); }
double __nv_hiloint2double(u32 high, u32 low) { return bits_as<double>(u64(high) << 32 | low); }

// Rounded to odd, so that rounding once more, to float16, is as good as rounding the double itself.
float __nv_double2float_odd(double x) {
    float truncated = narrow(x, rz);
    return bits_as<float>(bits_as<u32>(truncated) | (truncated != x));
}

short __nv_float2half_rn(float x) {
    u32 sign = bits_as<u32>(x) >> 16 & 0x8000;
    if (x != x) return 0x7fff;
    if (magnitude(x) >= 65520) return short(sign | 0x7c00);
    int exponent = magnitude(x) < 0x1p-14 ? -14 : binary_exponent(x) - 1;
    return short(sign | (((exponent + 14) << 10) + int(__builtin_rint(ldexp(magnitude(x), 10 - exponent)))));
}

float __nv_half2float(short half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    double value = exponent == 31 ? (fraction ? NOT_A_NUMBER : INF)
                   : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                  : ldexp(fraction, -24);
    return float(half & 0x8000 ? -value : value);
}

u32 __nv_abs(int n) { return n < 0 ? -u32(n) : n; }
u64 __nv_llabs(i64 n) { return n < 0 ? -u64(n) : n; }
int __nv_min(int a, int b) { return a < b ? a : b; }
int __nv_max(int a, int b) { return a > b ? a : b; }
u32 __nv_umin(u32 a, u32 b) { return a < b ? a : b; }
u32 __nv_umax(u32 a, u32 b) { return a > b ? a : b; }
i64 __nv_llmin(i64 a, i64 b) { return a < b ? a : b; }
i64 __nv_llmax(i64 a, i64 b) { return a > b ? a : b; }
u64 __nv_ullmin(u64 a, u64 b) { return a < b ? a : b; }
u64 __nv_ullmax(u64 a, u64 b) { return a > b ? a : b; }

u32 __nv_brev(u32 n) { return __builtin_bitreverse32(n); }
u64 __nv_brevll(u64 n) { return __builtin_bitreverse64(n); }
int __nv_clz(u32 n) { return n ? __builtin_clz(n) : 32; }
int __nv_clzll(u64 n) { return n ? __builtin_clzll(n) : 64; }
int __nv_ffs(u32 n) { return n ? __builtin_ctz(n) + 1 : 0; }
int __nv_ffsll(u64 n) { return n ? __builtin_ctzll(n) + 1 : 0; }
int __nv_popc(u32 n) { return __builtin_popcount(n); }
int __nv_popcll(u64 n) { return __builtin_popcountll(n); }

int __nv_hadd(int a, int b) { return int((i64(a) + b) >> 1); }
int __nv_rhadd(int a, int b) { return int((i64(a) + b + 1) >> 1); }
u32 __nv_uhadd(u32 a, u32 b) { return u32((u64(a) + b) >> 1); }
u32 __nv_urhadd(u32 a, u32 b) { return u32((u64(a) + b + 1) >> 1); }
u32 __nv_sad(int a, int b, u32 sum) { return sum + (a > b ? u32(a) - b : u32(b) - a); }
u32 __nv_usad(u32 a, u32 b, u32 sum) { return sum + (a > b ? a - b : b - a); }
u32 __nv_mul24(u32 a, u32 b) { return u32(int(a << 8) >> 8) * u32(int(b << 8) >> 8); }
u32 __nv_umul24(u32 a, u32 b) { return (a & 0xffffff) * (b & 0xffffff); }
int __nv_mulhi(int a, int b) { return int(i64(a) * b >> 32); }
u32 __nv_umulhi(u32 a, u32 b) { return u32(u64(a) * b >> 32); }
u64 __nv_umul64hi(u64 a, u64 b) { return high_product(a, b); }
u64 __nv_mul64hi(i64 a, i64 b) { return high_product(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0); }

u32 __nv_byte_perm(u32 low, u32 high, u32 selector) {
    u64 bytes = u64(high) << 32 | low;
    u32 result = 0;
    for (int i = 0; i < 4; ++i) result |= u32(bytes >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return result;
}

}  // extern "C"
