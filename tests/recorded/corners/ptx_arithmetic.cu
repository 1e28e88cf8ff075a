// Runs PTX's arithmetic on edge values and on random ones, and prints a checksum for each instruction.
#include <cstdio>
#include <cstring>

const int N = 512;
typedef unsigned long long u64;
struct In { unsigned r[4]; u64 l[3]; float f[3]; double d[3]; unsigned short h[3]; unsigned small[2], pair[3], brain[3]; };
__device__ u64 bits(unsigned x) { return x; }
__device__ u64 bits(unsigned short x) { return x; }
__device__ u64 bits(u64 x) { return x; }
__device__ u64 bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ u64 bits(double x) { return x != x ? 1 : __double_as_longlong(x); }
typedef unsigned r; typedef u64 l; typedef float f; typedef double d; typedef unsigned short h;

#define R(n) "r"(in.r[n])
#define L(n) "l"(in.l[n])
#define F(n) "f"(in.f[n])
#define D(n) "d"(in.d[n])
#define H(n) "h"(in.h[n])
#define S(n) "r"(in.small[n])
#define P(n) "r"(in.pair[n])
#define B(n) "r"(in.brain[n])
#define ONE(X, op, out, a) X(op " %0, %1;", out, a)
#define TWO(X, op, out, a, b) X(op " %0, %1, %2;", out, a, b)
#define THREE(X, op, out, a, b, c) X(op " %0, %1, %2, %3;", out, a, b, c)
#define WHOLE(X, op) TWO(X, op ".s32", r, R(0), R(1)) TWO(X, op ".u32", r, R(0), R(1)) TWO(X, op ".s64", l, L(0), L(1)) \
    TWO(X, op ".u64", l, L(0), L(1)) TWO(X, op ".s16", h, H(0), H(1))
#define REAL(X, op) TWO(X, op ".f32", f, F(0), F(1)) TWO(X, op ".f64", d, D(0), D(1))
#define ROUNDED(X, m) REAL(X, "add" m) REAL(X, "sub" m) REAL(X, "mul" m) REAL(X, "div" m) THREE(X, "fma" m ".f32", f, F(0), F(1), F(2)) \
    THREE(X, "fma" m ".f64", d, D(0), D(1), D(2)) ONE(X, "sqrt" m ".f32", f, F(0)) ONE(X, "rcp" m ".f64", d, D(0)) \
    ONE(X, "cvt" m ".f32.f64", f, D(0)) ONE(X, "cvt" m ".f32.s32", f, R(0)) ONE(X, "cvt" m ".f64.u64", d, L(0)) \
    ONE(X, "cvt" m "i.s32.f32", r, F(0)) ONE(X, "cvt" m "i.u32.f32", r, F(0)) ONE(X, "cvt" m "i.s64.f64", l, D(0)) \
    ONE(X, "cvt" m "i.f32.f32", f, F(0)) ONE(X, "cvt" m "i.u8.f32", r, F(0))
#define TEST(X, op, a, b) X("{ .reg .pred p; setp." op " p, %1, %2; selp.u32 %0, 7, 3, p; }", r, a, b)
#define CLASS(X, op) X("{ .reg .pred p; testp." op ".f32 p, %1; selp.u32 %0, 7, 3, p; }", r, F(0))

#define INTEGERS(X) WHOLE(X, "add") WHOLE(X, "sub") WHOLE(X, "mul.lo") WHOLE(X, "mul.hi") WHOLE(X, "min") WHOLE(X, "max") \
    TWO(X, "div.u32", r, R(0), "r"(in.r[1] | 2)) TWO(X, "rem.s32", r, R(0), "r"(in.small[0] + 1)) TWO(X, "div.s64", l, L(0), "l"(in.small[0] + 1ull)) \
    TWO(X, "add.sat.s32", r, R(0), R(1)) TWO(X, "sub.sat.s32", r, R(0), R(1)) TWO(X, "mul.wide.s32", l, R(0), R(1)) \
    TWO(X, "mul.wide.u16", r, H(0), H(1)) TWO(X, "mul24.lo.s32", r, R(0), R(1)) TWO(X, "mul24.hi.u32", r, R(0), R(1)) \
    THREE(X, "mad.lo.s32", r, R(0), R(1), R(2)) THREE(X, "mad.hi.u32", r, R(0), R(1), R(2)) THREE(X, "mad.wide.u32", l, R(0), R(1), L(2)) \
    THREE(X, "mad24.lo.u32", r, R(0), R(1), R(2)) THREE(X, "sad.s32", r, R(0), R(1), R(2)) THREE(X, "sad.u32", r, R(0), R(1), R(2)) \
    ONE(X, "abs.s32", r, R(0)) ONE(X, "neg.s64", l, L(0)) THREE(X, "dp4a.s32.u32", r, R(0), R(1), R(2)) \
    THREE(X, "dp2a.hi.s32.s32", r, R(0), R(1), R(2)) THREE(X, "dp2a.lo.u32.u32", r, R(0), R(1), R(2)) \
    X("{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, %3, %1; addc.u32 %0, t, 0; }", r, R(0), R(1), R(2)) \
    X("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %1; subc.u32 %0, t, 0; }", r, R(0), R(1), R(2)) \
    X("{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, t; }", r, R(0), R(1), R(2))
#define BITS(X) TWO(X, "and.b32", r, R(0), R(1)) TWO(X, "or.b64", l, L(0), L(1)) TWO(X, "xor.b16", h, H(0), H(1)) ONE(X, "not.b32", r, R(0)) \
    ONE(X, "cnot.b32", r, R(0)) X("lop3.b32 %0, %1, %2, %3, 0xe2;", r, R(0), R(1), R(2)) TWO(X, "shl.b32", r, R(0), S(0)) \
    TWO(X, "shr.s32", r, R(0), S(0)) TWO(X, "shr.u64", l, L(0), S(0)) TWO(X, "shr.s16", h, H(0), S(0)) \
    THREE(X, "shf.l.wrap.b32", r, R(0), R(1), S(0)) THREE(X, "shf.r.clamp.b32", r, R(0), R(1), S(0)) THREE(X, "shf.l.clamp.b32", r, R(0), R(1), S(0)) \
    ONE(X, "popc.b64", r, L(0)) ONE(X, "clz.b32", r, R(0)) ONE(X, "brev.b64", l, L(0)) ONE(X, "bfind.u32", r, R(0)) ONE(X, "bfind.s64", r, L(0)) \
    ONE(X, "bfind.shiftamt.s32", r, R(0)) THREE(X, "bfe.u32", r, R(0), S(0), S(1)) THREE(X, "bfe.s32", r, R(0), S(0), S(1)) \
    THREE(X, "bfe.u64", l, L(0), S(0), S(1)) X("bfi.b32 %0, %1, %2, %3, %4;", r, R(0), R(1), S(0), S(1)) TWO(X, "bmsk.clamp.b32", r, S(0), S(1)) \
    TWO(X, "bmsk.wrap.b32", r, S(0), S(1)) THREE(X, "prmt.b32", r, R(0), R(1), R(2)) X("mov.b64 %0, {%1, %2};", l, R(0), R(1)) \
    X("{ .reg .b16 a, b; mov.b32 {a, b}, %1; mov.b32 %0, {b, a}; }", r, R(0)) X("mov.b32 %0, 0f3FC00000;", f, R(0)) \
    X("{ .reg .pred p; .reg .u32 n; mov.u32 n, %1; mov.u32 %0, 0; again: add.u32 %0, %0, n; shr.u32 n, n, 1; setp.ne.u32 p, n, 0; @p bra again; }", r, S(0))
#define FLOATS(X) ROUNDED(X, ".rn") ROUNDED(X, ".rz") ROUNDED(X, ".rm") ROUNDED(X, ".rp") REAL(X, "min") REAL(X, "max") REAL(X, "copysign") \
    TWO(X, "max.NaN.f32", f, F(0), F(1)) TWO(X, "add.sat.f32", f, F(0), F(1)) ONE(X, "abs.f32", f, F(0)) ONE(X, "neg.f64", d, D(0)) \
    TWO(X, "add.ftz.f32", f, F(0), F(1)) TWO(X, "mul.ftz.f32", f, F(0), F(1)) \
    TWO(X, "add.f16x2", r, P(0), P(1)) TWO(X, "mul.f16x2", r, P(0), P(1)) THREE(X, "fma.rn.f16x2", r, P(0), P(1), P(2)) TWO(X, "max.f16x2", r, P(0), P(1)) \
    THREE(X, "fma.rn.relu.f16x2", r, P(0), P(1), P(2)) THREE(X, "fma.rn.bf16x2", r, B(0), B(1), B(2)) TWO(X, "add.bf16x2", r, B(0), B(1))
#define CONVERSIONS(X) ONE(X, "cvt.s32.s8", r, R(0)) ONE(X, "cvt.u64.s32", l, R(0)) ONE(X, "cvt.sat.u8.s32", r, R(0)) ONE(X, "cvt.sat.s16.u32", h, R(0)) \
    ONE(X, "cvt.sat.s32.s64", r, L(0)) ONE(X, "cvt.f64.f32", d, F(0)) ONE(X, "cvt.sat.f32.f32", f, F(0)) ONE(X, "cvt.rn.f16.f32", h, F(2)) \
    ONE(X, "cvt.f32.f16", f, H(0)) ONE(X, "cvt.rn.bf16.f32", h, F(2)) TWO(X, "cvt.rn.f16x2.f32", r, F(2), "f"(-in.f[2] / 4)) \
    TWO(X, "cvt.rn.bf16x2.f32", r, F(2), "f"(-in.f[2] / 4)) ONE(X, "cvt.rna.tf32.f32", r, F(2)) ONE(X, "cvt.rn.f16.s16", h, H(0)) \
    TEST(X, "lt.s32", R(0), R(1)) TEST(X, "hs.u32", R(0), R(1)) TEST(X, "ne.b64", L(0), L(1)) TEST(X, "ge.f32", F(0), F(1)) TEST(X, "ltu.f32", F(0), F(1)) \
    TEST(X, "ne.f64", D(0), D(1)) TEST(X, "nan.f32", F(0), F(1)) CLASS(X, "finite") CLASS(X, "normal") CLASS(X, "subnormal") CLASS(X, "infinite") \
    TWO(X, "set.gt.u32.s32", r, R(0), R(1)) TWO(X, "set.le.f32.f32", f, F(0), F(1)) THREE(X, "slct.u32.s32", r, R(0), R(1), R(2)) \
    THREE(X, "slct.b32.f32", r, R(0), R(1), F(0)) \
    X("{ .reg .pred p, q, c; setp.lt.u32 c, %3, 20; setp.gt.and.s32 p|q, %1, %2, !c; mov.u32 %0, 0; @p add.u32 %0, %0, 1; @!q add.u32 %0, %0, 2; }", r, R(0), R(1), S(0))
#define WARPS(X) X("shfl.sync.idx.b32 %0, %1, %2, 0x181f, -1;", r, R(0), S(0)) X("shfl.sync.bfly.b32 %0, %1, 5, 31, -1;", r, R(0)) \
    X("{ .reg .pred p; shfl.sync.up.b32 %0|p, %1, 3, 0x1000, -1; @p add.u32 %0, %0, 1; }", r, R(0)) \
    X("{ .reg .pred p; shfl.sync.down.b32 %0|p, %1, 3, 0x101f, -1; @p add.u32 %0, %0, 1; }", r, R(0)) \
    X("{ .reg .pred p; setp.lt.u32 p, %1, 30; vote.sync.ballot.b32 %0, !p, -1; }", r, S(0)) \
    X("{ .reg .pred p; setp.lt.u32 p, %1, 69; vote.sync.all.pred p, p, -1; selp.u32 %0, 1, 2, p; }", r, S(0)) \
    X("match.any.sync.b32 %0, %1, -1;", r, S(0)) X("match.all.sync.b32 %0, %1, -1;", r, "r"(in.small[0] / 69)) X("redux.sync.add.s32 %0, %1, -1;", r, R(0)) \
    X("redux.sync.min.u32 %0, %1, -1;", r, R(0)) X("redux.sync.max.s32 %0, %1, -1;", r, R(0)) X("redux.sync.xor.b32 %0, %1, -1;", r, R(0)) \
    X("activemask.b32 %0;", r, R(0)) X("mov.u32 %0, %%laneid;", r, R(0)) X("mov.u32 %0, %%lanemask_lt;", r, R(0)) X("mov.u32 %0, %%lanemask_ge;", r, R(0)) \
    X("mov.u32 %0, %%ntid.x;", r, R(0)) X("mov.u32 %0, %%ctaid.x;", r, R(0)) X("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;", r, R(0)) \
    X("{ .reg .pred p; setp.lt.u32 p, %1, 30; bar.red.popc.u32 %0, 0, p; }", r, S(0))
#define ROUGH(X) ONE(X, "sin.approx.f32", f, F(2)) ONE(X, "cos.approx.ftz.f32", f, F(2)) ONE(X, "ex2.approx.f32", f, F(2)) ONE(X, "tanh.approx.f32", f, F(2)) \
    ONE(X, "lg2.approx.f32", f, "f"(in.f[2] + 5)) ONE(X, "rsqrt.approx.f32", f, "f"(in.f[2] + 5)) ONE(X, "rcp.approx.ftz.f32", f, "f"(in.f[2] + 5)) \
    ONE(X, "sqrt.approx.f32", f, "f"(in.f[2] + 5)) TWO(X, "div.approx.f32", f, F(2), "f"(in.f[2] + 5)) TWO(X, "div.full.f32", f, F(2), "f"(in.f[2] + 5))

#define RUN(text, type, ...) { type got; asm volatile(text : "=" #type(got) : __VA_ARGS__); *out = bits(got); out += N; }
#define NAME(text, ...) text,
#define GROUP(name, LIST) const char* name##_texts[] = {LIST(NAME) 0}; \
    __global__ void name(const In* all, u64* out) { int i = blockIdx.x * blockDim.x + threadIdx.x; In in = all[i]; out += i; LIST(RUN) }
GROUP(integers, INTEGERS) GROUP(bitwise, BITS) GROUP(floats, FLOATS) GROUP(conversions, CONVERSIONS) GROUP(warps, WARPS) GROUP(rough, ROUGH)

u64 state = 1;
u64 next() { state = state * 6364136223846793005ull + 1442695040888963407ull; return state ^ state >> 31; }
In inputs[N];
u64 results[128 * N];

void show(void (*kernel)(const In*, u64*), const char** texts, const In* in, u64* out) {
    kernel<<<N / 128, 128>>>(in, out);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    for (int row = 0; texts[row]; row++) {
        u64 sum = 0;
        double size = 0;
        for (int i = 0; i < N; i++) {
            float value;
            memcpy(&value, &results[row * N + i], 4);
            sum = (sum ^ sum >> 29) * 1000003 + results[row * N + i], size += value * value;
        }
        if (kernel == rough) printf("%s %.0f\n", texts[row], size);
        else printf("%s %08x\n", texts[row], unsigned(sum ^ sum >> 32));
    }
}

int main() {
    const unsigned words[] = {0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x00800000, 255, 0xffff8000};
    const u64 longs[] = {0, 1, ~0ull, 1ull << 63, ~0ull >> 1, 1ull << 32, 0xffffffff, 0x80000000};
    const float reals[] = {0, -0.0f, 2.5f, -1.5f, 3e38f, 1e-40f, INFINITY, NAN};
    for (int i = 0; i < N; i++)
        for (int n = 0; n < 3; n++) {
            In& in = inputs[i];
            int edge = i < 64 && n < 2 ? i >> 3 * n & 7 : -1;
            double real = double((long long)next()) / (1ull << 63) * (n == 2 ? 3 : 1 << next() % 31);
            in.r[n] = edge < 0 ? next() : words[edge], in.l[n] = edge < 0 ? next() : longs[edge], in.h[n] = in.r[n] >> 8 * (edge < 0);
            in.f[n] = edge < 0 ? real : reals[edge], in.d[n] = edge < 0 ? real : reals[edge], in.small[n % 2] = next() % 70;
            in.pair[n] = next() & 0xcfffcfff, in.brain[n] = (next() & 0x81ff81ff) | 0x3e003e00;
        }
    In* in;
    u64* out;
    cudaMalloc(&in, sizeof inputs), cudaMalloc(&out, sizeof results), cudaMemset(out, 0, sizeof results);
    cudaMemcpy(in, inputs, sizeof inputs, cudaMemcpyHostToDevice);
#define SHOW(name) show(name, name##_texts, in, out);
    SHOW(integers) SHOW(bitwise) SHOW(floats) SHOW(conversions) SHOW(warps) SHOW(rough)
    cudaFree(in), cudaFree(out);
}
