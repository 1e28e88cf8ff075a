// The functions with two underscores: fast math, directed rounding, conversions, integers and bits, cached loads.
#pragma once

#define GPUTUI_INTRINSIC(Result, name, source, parameters, ...) \
    GPUTUI_LIBDEVICE Result __nv_##source parameters;           \
    GPUTUI_DEVICE Result __##name parameters { return __nv_##source(__VA_ARGS__); }
#define GPUTUI_UNARY(Result, name, X) GPUTUI_INTRINSIC(Result, name, name, (X x), x)
#define GPUTUI_BINARY(Number, name) GPUTUI_INTRINSIC(Number, name, name, (Number x, Number y), x, y)
#define GPUTUI_TERNARY(Number, name) GPUTUI_INTRINSIC(Number, name, name, (Number x, Number y, Number z), x, y, z)
#define GPUTUI_FAST(name) GPUTUI_INTRINSIC(float, name, fast_##name, (float x), x)

GPUTUI_FAST(sinf)
GPUTUI_FAST(cosf)
GPUTUI_FAST(tanf)
GPUTUI_FAST(tanhf)
GPUTUI_FAST(expf)
GPUTUI_FAST(exp10f)
GPUTUI_FAST(logf)
GPUTUI_FAST(log2f)
GPUTUI_FAST(log10f)
GPUTUI_INTRINSIC(float, powf, fast_powf, (float x, float y), x, y)
GPUTUI_INTRINSIC(float, fdividef, fast_fdividef, (float x, float y), x, y)
GPUTUI_DEVICE void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
GPUTUI_UNARY(float, saturatef, float)
GPUTUI_UNARY(float, frsqrt_rn, float)

#define GPUTUI_CONVERSIONS(mode, name, Whole)                                                       \
    GPUTUI_UNARY(Whole, float2##name##_##mode, float) GPUTUI_UNARY(float, name##2float_##mode, Whole) \
    GPUTUI_UNARY(Whole, double2##name##_##mode, double) GPUTUI_UNARY(double, name##2double_##mode, Whole)
#define GPUTUI_ARITHMETIC(mode, p, Real)                                                                    \
    GPUTUI_BINARY(Real, p##add_##mode) GPUTUI_BINARY(Real, p##sub_##mode) GPUTUI_BINARY(Real, p##mul_##mode) \
    GPUTUI_BINARY(Real, p##div_##mode) GPUTUI_UNARY(Real, p##rcp_##mode, Real) GPUTUI_UNARY(Real, p##sqrt_##mode, Real)
#define GPUTUI_ROUNDING(mode)                                                                   \
    GPUTUI_ARITHMETIC(mode, f, float) GPUTUI_ARITHMETIC(mode, d, double)                        \
    GPUTUI_TERNARY(float, fmaf_##mode) GPUTUI_TERNARY(double, fma_##mode)                       \
    GPUTUI_UNARY(float, double2float_##mode, double)                                            \
    GPUTUI_CONVERSIONS(mode, int, int) GPUTUI_CONVERSIONS(mode, uint, unsigned)                 \
    GPUTUI_CONVERSIONS(mode, ll, long long) GPUTUI_CONVERSIONS(mode, ull, unsigned long long)

GPUTUI_ROUNDING(rn)
GPUTUI_ROUNDING(rz)
GPUTUI_ROUNDING(ru)
GPUTUI_ROUNDING(rd)

#define GPUTUI_SAME_BITS(name, To, From) GPUTUI_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
GPUTUI_SAME_BITS(__float_as_int, int, float)
GPUTUI_SAME_BITS(__int_as_float, float, int)
GPUTUI_SAME_BITS(__float_as_uint, unsigned, float)
GPUTUI_SAME_BITS(__uint_as_float, float, unsigned)
GPUTUI_SAME_BITS(__double_as_longlong, long long, double)
GPUTUI_SAME_BITS(__longlong_as_double, double, long long)
GPUTUI_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
GPUTUI_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
GPUTUI_DEVICE double __hiloint2double(unsigned high, unsigned low) {
    return __longlong_as_double(0x100000000ull * high | low);
}

GPUTUI_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
GPUTUI_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
GPUTUI_DEVICE int __clz(unsigned x) { return __builtin_clzg(x, 32); }
GPUTUI_DEVICE int __clzll(unsigned long long x) { return __builtin_clzg(x, 64); }
GPUTUI_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
GPUTUI_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
GPUTUI_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
GPUTUI_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
GPUTUI_BINARY(int, mul24)
GPUTUI_BINARY(unsigned, umul24)
GPUTUI_BINARY(int, mulhi)
GPUTUI_BINARY(unsigned, umulhi)
GPUTUI_BINARY(long long, mul64hi)
GPUTUI_BINARY(unsigned long long, umul64hi)
GPUTUI_BINARY(int, hadd)
GPUTUI_BINARY(int, rhadd)
GPUTUI_BINARY(unsigned, uhadd)
GPUTUI_BINARY(unsigned, urhadd)
GPUTUI_TERNARY(unsigned, usad)
GPUTUI_TERNARY(unsigned, byte_perm)
GPUTUI_INTRINSIC(unsigned, sad, sad, (int x, int y, unsigned sum), x, y, sum)

// The place of the `offset`th set bit, counting up from `base` or, for a negative offset, down.
GPUTUI_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (!offset) return mask >> base & 1 ? base : ~0u;
    for (int step = offset > 0 ? 1 : -1; base < 32; base += step)
        if (mask >> base & 1 && !(offset -= step)) return base;
    return ~0u;
}

#define GPUTUI_FUNNEL(name, value)                                               \
    GPUTUI_DEVICE unsigned name(unsigned low, unsigned high, unsigned shift) {   \
        unsigned long long both = 0x100000000ull * high | low;                   \
        return value;                                                            \
    }
GPUTUI_FUNNEL(__funnelshift_l, both << (shift & 31) >> 32)
GPUTUI_FUNNEL(__funnelshift_lc, both << (shift < 32 ? shift : 32) >> 32)
GPUTUI_FUNNEL(__funnelshift_r, both >> (shift & 31))
GPUTUI_FUNNEL(__funnelshift_rc, both >> (shift < 32 ? shift : 32))

#define GPUTUI_DOT_PRODUCT(Whole, Bytes)                                                                           \
    GPUTUI_DEVICE Whole __dp4a(Bytes a, Bytes b, Whole sum) { return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; } \
    GPUTUI_DEVICE Whole __dp4a(Whole a, Whole b, Whole sum) { return __dp4a(__builtin_bit_cast(Bytes, a), __builtin_bit_cast(Bytes, b), sum); }
GPUTUI_DOT_PRODUCT(int, char4)
GPUTUI_DOT_PRODUCT(unsigned, uchar4)

// Cache hints change no result. The model knows a load by the name in its line table.
#define GPUTUI_LOAD(name) template <class Value> __device__ __forceinline__ Value name(const Value* from) { return *from; }
#define GPUTUI_STORE(name) template <class Value> GPUTUI_DEVICE void name(Value* to, __remove_cv(Value) value) { *to = value; }
GPUTUI_LOAD(__ldg)
GPUTUI_LOAD(__ldca)
GPUTUI_LOAD(__ldcg)
GPUTUI_LOAD(__ldcs)
GPUTUI_LOAD(__ldlu)
GPUTUI_LOAD(__ldcv)
GPUTUI_STORE(__stwb)
GPUTUI_STORE(__stcg)
GPUTUI_STORE(__stcs)
GPUTUI_STORE(__stwt)

// Address spaces. Only a shared address differs from its generic one.
#define GPUTUI_SPACE(Name, space)                                                          \
    GPUTUI_DEVICE unsigned __is##Name(const void* pointer) {                               \
        unsigned truth;                                                                    \
        asm("{ .reg .pred p; isspacep." #space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(truth) : "l"(pointer)); \
        return truth;                                                                      \
    }
#define GPUTUI_SAME_ADDRESS(space)                                                          \
    GPUTUI_DEVICE size_t __cvta_generic_to_##space(const void* pointer) { return size_t(pointer); } \
    GPUTUI_DEVICE void* __cvta_##space##_to_generic(size_t address) { return (void*)address; }
GPUTUI_SPACE(Global, global)
GPUTUI_SPACE(Shared, shared)
GPUTUI_SPACE(Local, local)
GPUTUI_SPACE(Constant, const)
GPUTUI_SPACE(ClusterShared, shared)
GPUTUI_SPACE(GridConstant, param)
GPUTUI_SAME_ADDRESS(global)
GPUTUI_SAME_ADDRESS(local)
GPUTUI_SAME_ADDRESS(constant)
GPUTUI_DEVICE size_t __cvta_generic_to_shared(const void* pointer) { return unsigned(size_t(pointer)); }
GPUTUI_DEVICE void* __cvta_shared_to_generic(size_t address) {
    void* pointer;
    asm("cvta.shared.u64 %0, %1;" : "=l"(pointer) : "l"(address));
    return pointer;
}
