// Every shape and type of mma.sync, register by register, and of WMMA, with the places of a sum's elements.
#include <cuda_bf16.h>
#include <mma.h>
#include <cstdio>
using namespace nvcuda::wmma;

__device__ int small(unsigned n) { n *= 2654435761u; return int((n ^ n >> 13) * 40503u >> 20) % 5 - 2; }
enum Kind { F16, BF16, F32, E4M3, E5M2, RAW };
__device__ unsigned word(Kind kind, unsigned n) {
    const unsigned short codes[][3] = {{0, 0x3c00, 0x4000}, {0, 0x3f80, 0x4000}, {}, {0, 0x38, 0x40}, {0, 0x3c, 0x40}};
    if (kind == RAW) return (n + 1) * 2654435761u;
    if (kind == F32) return __float_as_uint(small(n));
    unsigned whole = 0, bits = kind <= BF16 ? 16 : 8;
    for (int at = 0; at < 32; at += bits) whole |= (codes[kind][abs(small(32 * n + at))] | (small(32 * n + at) < 0) << (bits - 1)) << at;
    return whole;
}

#define A1 "{%4}"
#define A2 "{%4,%5}"
#define A4 "{%4,%5,%6,%7}"
#define B1 "{%8}"
#define B2 "{%8,%9}"
#define C2 "{%0,%1}"
#define C4 "{%0,%1,%2,%3}"
#define PRODUCTS(X) X("m16n8k8", "f32.f16.f16.f32", F16, F32, C4, A2, B1) X("m16n8k16", "f32.f16.f16.f32", F16, F32, C4, A4, B2) \
    X("m16n8k8", "f16.f16.f16.f16", F16, F16, C2, A2, B1) X("m16n8k16", "f16.f16.f16.f16", F16, F16, C2, A4, B2) \
    X("m16n8k8", "f32.bf16.bf16.f32", BF16, F32, C4, A2, B1) X("m16n8k16", "f32.bf16.bf16.f32", BF16, F32, C4, A4, B2) \
    X("m16n8k4", "f32.tf32.tf32.f32", F32, F32, C4, A2, B1) X("m16n8k8", "f32.tf32.tf32.f32", F32, F32, C4, A4, B2) \
    X("m16n8k32", "f32.e4m3.e4m3.f32", E4M3, F32, C4, A4, B2) X("m16n8k32", "f32.e5m2.e5m2.f32", E5M2, F32, C4, A4, B2) \
    X("m8n8k16", "s32.s8.u8.s32", RAW, RAW, C2, A1, B1) X("m16n8k16", "s32.u8.s8.s32", RAW, RAW, C4, A2, B1) \
    X("m16n8k32", "s32.s8.s8.s32", RAW, RAW, C4, A4, B2) X("m8n8k32", "s32.s4.u4.s32", RAW, RAW, C2, A1, B1) \
    X("m16n8k32", "s32.u4.u4.s32", RAW, RAW, C4, A2, B1) X("m16n8k64", "s32.s4.s4.s32", RAW, RAW, C4, A4, B2) \
    X("m8n8k128", "s32.b1.b1.s32.xor.popc", RAW, RAW, C2, A1, B1) X("m16n8k128", "s32.b1.b1.s32.and.popc", RAW, RAW, C4, A2, B1) \
    X("m16n8k256", "s32.b1.b1.s32.and.popc", RAW, RAW, C4, A4, B2)
#define MULTIPLY(shape, types, factor, sum, C, A, B) { \
    unsigned n = 16 * threadIdx.x, c[4] = {word(sum, n), word(sum, n + 1), word(sum, n + 2), word(sum, n + 3)}; \
    asm volatile("mma.sync.aligned." shape ".row.col." types " " C ", " A ", " B ", " C ";" : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3]) \
        : "r"(word(factor, n + 4)), "r"(word(factor, n + 5)), "r"(word(factor, n + 6)), "r"(word(factor, n + 7)), "r"(word(factor, n + 8)), "r"(word(factor, n + 9))); \
    for (int i = 0; i < 4; i++) out[4 * threadIdx.x + i] = c[i]; \
    out += 128; }
#define NAME(shape, types, ...) shape "." types,

__global__ void by_instruction(unsigned* out) {
    PRODUCTS(MULTIPLY)
    double c0 = small(threadIdx.x), c1 = 1, a = small(threadIdx.x + 50), b = small(threadIdx.x + 99);
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};" : "+d"(c0), "+d"(c1) : "d"(a), "d"(b));
    out[2 * threadIdx.x] = int(c0), out[2 * threadIdx.x + 1] = int(c1);
}

// The first half of `out` gets the product, and the second each lane's own elements of it.
template <int M, int N, int K, class Number, class Stored, class Sum, class OfA, class OfB>
__global__ void by_fragment(unsigned* out, layout_t layout) {
    __shared__ __align__(32) Stored a[1024], b[1024];
    __shared__ __align__(32) Sum c[1024];
    for (int i = threadIdx.x; i < 1024; i += 32) a[i] = Stored(float(small(i) + 2)), b[i] = Stored(float(small(i + 1024) + 2)), c[i] = Sum(float(small(i + 2048)));
    __syncwarp();
    fragment<matrix_a, M, N, K, Number, OfA> left;
    fragment<matrix_b, M, N, K, Number, OfB> right;
    fragment<accumulator, M, N, K, Sum> sum;
    load_matrix_sync(left, a, 32), load_matrix_sync(right, b, 32), load_matrix_sync(sum, c, 32, layout);
    mma_sync(sum, left, right, sum);
    __syncwarp();
    store_matrix_sync(c, sum, 32, layout);
    __syncwarp();
    for (int i = threadIdx.x; i < 1024; i += 32) out[i] = int(float(c[i]));
    for (int i = 0; i < sum.num_elements; i++) out[1024 + 16 * threadIdx.x + i] = int(float(sum.x[i]));
    out[1536] = left.num_elements, out[1537] = right.num_elements, out[1538] = sum.num_elements;
}

unsigned host[4096], *out;
unsigned checksum(int first, int count) {
    unsigned sum = 0;
    for (int i = first; i < first + count; i++) sum = (sum ^ sum >> 15) * 31 + host[i];
    return sum;
}
void fetch() { cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost), cudaMemset(out, 0, sizeof host); }
void show(const char* name) {
    fetch();
    printf("%s: product %08x, lanes %08x, elements %u %u %u\n", name, checksum(0, 1024), checksum(1024, 512), host[1536], host[1537], host[1538]);
}
#define SHOW(layout, ...) by_fragment<__VA_ARGS__><<<1, 32>>>(out, layout), show(#__VA_ARGS__);
#define SHAPE(...) SHOW(mem_row_major, __VA_ARGS__, row_major, col_major) SHOW(mem_col_major, __VA_ARGS__, col_major, row_major)

int main() {
    cudaMalloc(&out, sizeof host), cudaMemset(out, 0, sizeof host);
    by_instruction<<<1, 32>>>(out), fetch();
    const char* names[] = {PRODUCTS(NAME) "m8n8k4.f64"};
    for (int i = 0; i < 20; i++) printf("%s %08x\n", names[i], checksum(128 * i, 128));
    SHAPE(16, 16, 16, half, half, float) SHAPE(32, 8, 16, half, half, float) SHAPE(8, 32, 16, half, half, float)
    SHAPE(16, 16, 16, half, half, half) SHAPE(8, 32, 16, __nv_bfloat16, __nv_bfloat16, float)
    SHAPE(16, 16, 8, precision::tf32, float, float) SHAPE(8, 8, 4, double, double, double)
    SHAPE(16, 16, 16, signed char, signed char, int) SHAPE(32, 8, 16, unsigned char, unsigned char, int) SHAPE(8, 32, 16, signed char, signed char, int)
    cudaFree(out);
}
