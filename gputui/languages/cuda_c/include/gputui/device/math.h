// The math library. `sin` stands for sin(double), sinf(float), sin(float), and sin of any other number as a double.
#pragma once

#ifdef __USE_FAST_MATH__
#define __nv_sinf __nv_fast_sinf
#define __nv_cosf __nv_fast_cosf
#define __nv_tanf __nv_fast_tanf
#define __nv_expf __nv_fast_expf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_logf __nv_fast_logf
#define __nv_log2f __nv_fast_log2f
#define __nv_log10f __nv_fast_log10f
#define __nv_powf __nv_fast_powf
#endif

namespace __gputui {
template <bool, class> struct Only {};
template <class Result> struct Only<true, Result> {
    using Type = Result;
};
template <class Result, class... Arguments> using ForNumbers =
    typename Only<(__is_arithmetic(Arguments) && ...), Result>::Type;
}

// `call` is the prefix of what does the work: libdevice, or for a single instruction one of clang's builtins.
#define GPUTUI_OVERLOADS_1(Result, name, call)                                      \
    GPUTUI_DEVICE Result(double) name(double x) { return call##name(x); }           \
    GPUTUI_DEVICE Result(float) name##f(float x) { return call##name##f(x); }       \
    GPUTUI_DEVICE Result(float) name(float x) { return call##name##f(x); }          \
    template <class X> GPUTUI_DEVICE __gputui::ForNumbers<Result(double), X> name(X x) { return call##name(x); }
#define GPUTUI_OVERLOADS_2(name, call)                                            \
    GPUTUI_DEVICE double name(double x, double y) { return call##name(x, y); }    \
    GPUTUI_DEVICE float name##f(float x, float y) { return call##name##f(x, y); } \
    GPUTUI_DEVICE float name(float x, float y) { return call##name##f(x, y); }    \
    template <class X, class Y> GPUTUI_DEVICE __gputui::ForNumbers<double, X, Y> name(X x, Y y) { return call##name(x, y); }
#define GPUTUI_SAME(Real) Real
#define GPUTUI_INT(Real) int
#define GPUTUI_CHEAP_1(name) GPUTUI_OVERLOADS_1(GPUTUI_SAME, name, __builtin_)
#define GPUTUI_CHEAP_2(name) GPUTUI_OVERLOADS_2(name, __builtin_)
#define GPUTUI_DECLARE_1(Result, name) \
    GPUTUI_LIBDEVICE Result(double) __nv_##name(double); GPUTUI_LIBDEVICE Result(float) __nv_##name##f(float);
#define GPUTUI_MATH_1(name) GPUTUI_DECLARE_1(GPUTUI_SAME, name) GPUTUI_OVERLOADS_1(GPUTUI_SAME, name, __nv_)
#define GPUTUI_MATH_2(name)                              \
    GPUTUI_LIBDEVICE double __nv_##name(double, double); \
    GPUTUI_LIBDEVICE float __nv_##name##f(float, float); GPUTUI_OVERLOADS_2(name, __nv_)

// The names that the C++ library has too. std.h reads these lists again.
#define GPUTUI_STANDARD_CHEAP_1(each) each(fabs) each(sqrt) each(floor) each(ceil) each(trunc) each(rint) each(nearbyint) each(round)
#define GPUTUI_STANDARD_CHEAP_2(each) each(fmin) each(fmax) each(copysign)
#define GPUTUI_STANDARD_1(each)                                                                                \
    each(sin) each(cos) each(tan) each(asin) each(acos) each(atan) each(sinh) each(cosh) each(tanh) each(asinh) \
    each(acosh) each(atanh) each(exp) each(exp2) each(expm1) each(log) each(log2) each(log10) each(log1p)      \
    each(logb) each(cbrt) each(erf) each(erfc) each(lgamma) each(tgamma)
#define GPUTUI_STANDARD_2(each) each(pow) each(atan2) each(hypot) each(fmod) each(remainder) each(fdim) each(nextafter)
#define GPUTUI_EXTRA_1(each)                                                                                  \
    each(rsqrt) each(rcbrt) each(exp10) each(sinpi) each(cospi) each(erfinv) each(erfcinv) each(erfcx)        \
    each(normcdf) each(normcdfinv) each(j0) each(j1) each(y0) each(y1) each(cyl_bessel_i0) each(cyl_bessel_i1)

GPUTUI_STANDARD_CHEAP_1(GPUTUI_CHEAP_1)
GPUTUI_STANDARD_CHEAP_2(GPUTUI_CHEAP_2)
GPUTUI_STANDARD_1(GPUTUI_MATH_1)
GPUTUI_STANDARD_2(GPUTUI_MATH_2)
GPUTUI_EXTRA_1(GPUTUI_MATH_1)
GPUTUI_MATH_2(rhypot)
GPUTUI_DECLARE_1(GPUTUI_INT, ilogb)
GPUTUI_OVERLOADS_1(GPUTUI_INT, ilogb, __nv_)

// Functions of other shapes, once for each precision. `f` is the suffix of libdevice's name, and `s` of CUDA's.
#define GPUTUI_IRREGULAR(Real, f, s)                                                                              \
    GPUTUI_LIBDEVICE Real __nv_ldexp##f(Real, int), __nv_jn##f(int, Real), __nv_yn##f(int, Real);                 \
    GPUTUI_LIBDEVICE Real __nv_frexp##f##_mantissa(Real);                                                         \
    GPUTUI_LIBDEVICE int __nv_frexp##f##_exponent(Real), __nv_remquo##f##_quotient(Real, Real);                   \
    GPUTUI_DEVICE Real fma##s(Real x, Real y, Real z) { return __builtin_fma##f(x, y, z); }                       \
    GPUTUI_DEVICE Real ldexp##s(Real x, int n) { return __nv_ldexp##f(x, n); }                                    \
    GPUTUI_DEVICE Real scalbn##s(Real x, int n) { return __nv_ldexp##f(x, n); }                                   \
    GPUTUI_DEVICE Real scalbln##s(Real x, long n) { return __nv_ldexp##f(x, n > 9999 ? 9999 : n < -9999 ? -9999 : n); } \
    GPUTUI_DEVICE Real jn##s(int n, Real x) { return __nv_jn##f(n, x); }                                          \
    GPUTUI_DEVICE Real yn##s(int n, Real x) { return __nv_yn##f(n, x); }                                          \
    GPUTUI_DEVICE long lrint##s(Real x) { return rint(x); }                                                       \
    GPUTUI_DEVICE long lround##s(Real x) { return round(x); }                                                     \
    GPUTUI_DEVICE long long llrint##s(Real x) { return rint(x); }                                                 \
    GPUTUI_DEVICE long long llround##s(Real x) { return round(x); }                                               \
    GPUTUI_DEVICE void sincos##s(Real x, Real* sine, Real* cosine) { *sine = sin(x), *cosine = cos(x); }          \
    GPUTUI_DEVICE void sincospi##s(Real x, Real* sine, Real* cosine) { *sine = sinpi(x), *cosine = cospi(x); }    \
    GPUTUI_DEVICE Real frexp##s(Real x, int* n) { return *n = __nv_frexp##f##_exponent(x), __nv_frexp##f##_mantissa(x); } \
    GPUTUI_DEVICE Real remquo##s(Real x, Real y, int* n) { return *n = __nv_remquo##f##_quotient(x, y), remainder(x, y); } \
    GPUTUI_DEVICE Real modf##s(Real x, Real* whole) { return *whole = trunc(x), copysign(x == *whole ? 0 : x - *whole, x); } \
    GPUTUI_DEVICE Real norm3d##s(Real x, Real y, Real z) { return hypot(hypot(x, y), z); }                        \
    GPUTUI_DEVICE Real norm4d##s(Real x, Real y, Real z, Real w) { return hypot(hypot(x, y), hypot(z, w)); }      \
    GPUTUI_DEVICE Real rnorm3d##s(Real x, Real y, Real z) { return rhypot(hypot(x, y), z); }                      \
    GPUTUI_DEVICE Real rnorm4d##s(Real x, Real y, Real z, Real w) { return rhypot(hypot(x, y), hypot(z, w)); }

GPUTUI_IRREGULAR(double, , )
GPUTUI_IRREGULAR(float, f, f)
GPUTUI_IRREGULAR(float, f, )

template <class X, class Y, class Z> GPUTUI_DEVICE __gputui::ForNumbers<double, X, Y, Z> fma(X x, Y y, Z z) {
    return __builtin_fma(x, y, z);
}
template <class X> GPUTUI_DEVICE __gputui::ForNumbers<double, X> ldexp(X x, int n) { return __nv_ldexp(x, n); }
GPUTUI_DEVICE double nan(const char*) { return __builtin_nan(""); }
GPUTUI_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
GPUTUI_DEVICE float fdividef(float x, float y) { return x / y; }

#define GPUTUI_CLASSIFY(name)                                         \
    GPUTUI_DEVICE bool name(float x) { return __builtin_##name(x); }  \
    GPUTUI_DEVICE bool name(double x) { return __builtin_##name(x); } \
    template <class X> GPUTUI_DEVICE __gputui::ForNumbers<bool, X> name(X x) { return name(double(x)); }
GPUTUI_CLASSIFY(isnan)
GPUTUI_CLASSIFY(isinf)
GPUTUI_CLASSIFY(isfinite)
GPUTUI_CLASSIFY(isnormal)
GPUTUI_CLASSIFY(signbit)

#define GPUTUI_ABS(name, Number) GPUTUI_DEVICE Number name(Number x) { return __builtin_elementwise_abs(x); }
GPUTUI_ABS(abs, int)
GPUTUI_ABS(abs, long)
GPUTUI_ABS(abs, long long)
GPUTUI_ABS(abs, float)
GPUTUI_ABS(abs, double)
GPUTUI_ABS(labs, long)
GPUTUI_ABS(llabs, long long)

// min and max work on the host too. Mixed signs compare as unsigned, and mixed precisions as double.
#define GPUTUI_EXTREMES(prefix, Result, X, Y, least, most)                                             \
    GPUTUI_REPLACEABLE GPUTUI_BOTH Result prefix##min(X x, Y y) { return least(Result(x), Result(y)); } \
    GPUTUI_REPLACEABLE GPUTUI_BOTH Result prefix##max(X x, Y y) { return most(Result(x), Result(y)); }
#define GPUTUI_WHOLE_EXTREMES(prefix, Result, X, Y) \
    GPUTUI_EXTREMES(prefix, Result, X, Y, __builtin_elementwise_min, __builtin_elementwise_max)
#define GPUTUI_EITHER_SIGN(Whole)                                                                                     \
    GPUTUI_WHOLE_EXTREMES(, __typeof__(Whole), Whole, Whole)                                                          \
    GPUTUI_WHOLE_EXTREMES(, __typeof__(unsigned Whole), unsigned Whole, unsigned Whole)                               \
    GPUTUI_WHOLE_EXTREMES(, __typeof__(unsigned Whole), Whole, unsigned Whole)                                        \
    GPUTUI_WHOLE_EXTREMES(, __typeof__(unsigned Whole), unsigned Whole, Whole)

GPUTUI_EITHER_SIGN(int)
GPUTUI_EITHER_SIGN(long)
GPUTUI_EITHER_SIGN(long long)
GPUTUI_WHOLE_EXTREMES(u, unsigned, unsigned, unsigned)
GPUTUI_WHOLE_EXTREMES(ll, __typeof__(long long), long long, long long)
GPUTUI_WHOLE_EXTREMES(ull, __typeof__(unsigned long long), unsigned long long, unsigned long long)
GPUTUI_EXTREMES(, float, float, float, __builtin_fminf, __builtin_fmaxf)
GPUTUI_EXTREMES(, double, double, double, __builtin_fmin, __builtin_fmax)
GPUTUI_EXTREMES(, double, float, double, __builtin_fmin, __builtin_fmax)
GPUTUI_EXTREMES(, double, double, float, __builtin_fmin, __builtin_fmax)

// On Linux, size_t and uint64_t are one type. Elsewhere one is long and the other long long.
#ifndef __linux__
GPUTUI_WHOLE_EXTREMES(, __typeof__(unsigned long long), unsigned long, unsigned long long)
GPUTUI_WHOLE_EXTREMES(, __typeof__(unsigned long long), unsigned long long, unsigned long)
GPUTUI_WHOLE_EXTREMES(, __typeof__(long long), long, long long)
GPUTUI_WHOLE_EXTREMES(, __typeof__(long long), long long, long)
#endif
