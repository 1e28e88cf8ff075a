// What nvcc adds to the host's math library, and the `std::` names that it makes visible without <cmath>.
#pragma once

#define GPUTUI_ON_HOST(linkage, name, value)                          \
    linkage inline double name(double x) noexcept { return value; }   \
    linkage inline float name##f(float x) noexcept { return name(double(x)); } \
    template <class X> inline typename __gputui::Only<__is_same(X, float), float>::Type name(X x) { return name##f(x); }

// glibc's headers declare these three even for releases that lack them, and a template would lose to that.
GPUTUI_ON_HOST(extern "C", rsqrt, 1 / sqrt(x))
GPUTUI_ON_HOST(extern "C", sinpi, x == rint(x) ? copysign(0.0, x) : sin(3.14159265358979323846 * remainder(x, 2.0)))
GPUTUI_ON_HOST(extern "C", cospi, sin(3.14159265358979323846 * (0.5 - fabs(remainder(x, 2.0)))))
GPUTUI_ON_HOST(GPUTUI_REPLACEABLE, rcbrt, 1 / cbrt(x))
GPUTUI_ON_HOST(GPUTUI_REPLACEABLE, exp10, pow(10.0, x))
GPUTUI_ON_HOST(GPUTUI_REPLACEABLE, normcdf, erfc(-x / sqrt(2.0)) / 2)

template <class Real> inline void sincos(double x, Real* sine, Real* cosine) { *sine = sin(x), *cosine = cos(x); }
GPUTUI_REPLACEABLE inline void sincosf(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }

#define GPUTUI_USING(name) using ::name, ::name##f;
namespace std {
inline namespace _LIBCPP_ABI_NAMESPACE {
GPUTUI_STANDARD_CHEAP_1(GPUTUI_USING)
GPUTUI_STANDARD_CHEAP_2(GPUTUI_USING)
GPUTUI_STANDARD_1(GPUTUI_USING)
GPUTUI_STANDARD_2(GPUTUI_USING)
GPUTUI_USING(fma)
GPUTUI_USING(ldexp)
GPUTUI_USING(frexp)
GPUTUI_USING(modf)
GPUTUI_USING(lround)
GPUTUI_USING(lrint)
using ::abs, ::isnan, ::isinf, ::isfinite, ::signbit, ::size_t, ::malloc, ::calloc, ::free, ::rand, ::srand, ::exit,
    ::atoi, ::atof;
}
}

namespace __gputui {
// Storage for a __shared__ object that has a constructor, which nvcc skips and clang refuses.
template <class Object> union Unconstructed {
    Object value;
    GPUTUI_DEVICE Unconstructed() {}
    GPUTUI_DEVICE ~Unconstructed() {}
};
}
