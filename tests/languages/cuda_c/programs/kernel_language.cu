// C++ in kernels, the math library, intrinsics and atomics.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math_constants.h>
#include <new>
#include <type_traits>
using namespace std;

#define SAME(call, Type) static_assert(is_same<decltype(call), Type>::value, #call)
static_assert(alignof(char4) == 4 && alignof(short2) == 4 && alignof(float2) == 8 && alignof(float3) == 4, "");
static_assert(alignof(float4) == 16 && alignof(double2) == 16 && sizeof(uchar3) == 3 && alignof(half2) == 4, "");

#if __CUDA_ARCH__ < 600 && defined(__CUDA_ARCH__)
__device__ double atomicAdd(double *address, double value) { return 0; }
#endif
__host__ __device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }
__host__ __device__ float length(float3 v) { return sqrt(v.x * v.x + v.y * v.y + pow(v.z, 2)); }

__global__ void mathematics(float x, int n)
{
    SAME(sqrt(x), float); SAME(sqrt(n), double); SAME(std::exp(x), float); SAME(pow(x, 2), double); SAME(pow(x, x), float);
    SAME(min(n, 1u), unsigned); SAME(max(x, 1.0), double); SAME(abs(x), float); SAME(std::abs(n), int); SAME(fmax(x, n), double);
    float sine, cosine, whole, y1 = x, index = 2;
    int exponent, quotient;
    sincos(x, &sine, &cosine);
    printf("%.5f %.5f %.5f %.5f %.5f %.5f\n", sine, cosine, std::tanh(y1), rsqrtf(index), erfinvf(x), atan2(1.0 * n, 1.0));
    printf("%.12f %.12f %.12f %.12f\n", log(double(n)), cbrt(double(x)), normcdf(1.0 * x), sinpi(x / 2.0));
    float mantissa = frexpf(n + x, &exponent), fraction = modff(-n - x, &whole), rest = remquof(n, 2, &quotient);
    printf("%g %d %g %g %g %d\n", mantissa, exponent, fraction, whole, rest, quotient);
    printf("%u %d %g %d %d %d\n", min(-n, 1u), max(n, 9), abs(-x), (int)isnan(sqrt(-x)), (int)std::isinf(x * CUDART_INF_F), (int)signbit(-x));
    printf("%g %g %ld %g %g %g\n", round(x), rint(x), lroundf(-x), fmodf(n, 4), ldexp(x, n), length(make_float3(x, 1, 1) + make_float3(x, 1, 1)));
    printf("%.4f %.4f %.4f %g %g\n", __expf(x), __sinf(x), __powf(n, x), __fdividef(n, x), __saturatef(n));
    float near_one = 1 + x / 2048;
    printf("fused %a, apart %a, up %a\n", near_one * near_one - 1, __fmul_rn(x / 2048 + 1, near_one) - 1, __fadd_ru(1, x * 1e-20f));
    printf("%d %d %x %d %d %d %x %x %d %d\n", __float2int_rn(n - x), __float2int_rd(-x), __float_as_uint(x), __popc(n), __clz(n), __ffs(8 * n),
           __brev(n), __byte_perm(0x33221100, 0x77665544, 0x0123 + n - 7), __mul24(n, -n), __dp4a(0x01020304, n * 0x01010101, 1));
    half h = __float2half(x / 5) * half(3.f) + __int2half_rn(n);
    half2 pair = __hfma2(__floats2half2_rn(x, n), __half2half2(h), __float2half2_rn(1));
    cuComplex z = cuCdivf(cuCmulf(make_cuComplex(x, n), make_cuComplex(3, 4)), make_cuComplex(0, 1));
    printf("%x %g %g, %g %g\n", __half_as_ushort(h), __low2float(pair), __high2float(pair), cuCrealf(z), cuCimagf(z));
}

struct Shape {
    __device__ virtual float area() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    float side;
    __device__ Square(float side) : side(side) {}
    __device__ float area() const override { return side * side; }
};
struct Strip : Shape {
    __device__ float area() const override { return 0.5f; }
};
struct Record { char tag; double weight; int counts[5]; bool flag : 1; int small : 5; };

__device__ int twice(int n) { return 2 * n; }
__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int (*const operations[])(int) = {twice, fibonacci};
__constant__ int primes[] = {2, 3, 5, 7};
__device__ Shape *shapes[64];
__device__ float total_area;

__global__ void makeShapes() { shapes[threadIdx.x] = threadIdx.x % 2 ? (Shape *)new Square(threadIdx.x) : new Strip; }
__global__ void useShapes()
{
    atomicAdd(&total_area, shapes[threadIdx.x]->area());
    delete shapes[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) printf("area %g\n", total_area);
}

__global__ void __launch_bounds__(32) language(Record record, int n)
{
    dim3 me = threadIdx;
    uint3 block = blockIdx;
    Record copy;
    memcpy(&copy, &record, sizeof copy);
    memset(copy.counts, 0, sizeof(int) * (n - 5));
    int sum = 0, table[] = {4, 8, 15, 16, 23, 42, 1, 2};
    auto add = [&](auto value) { sum += value; };
    for (int count : copy.counts) add(count);
    switch (n) {
    case 1: sum = 0;
    case 7: add(100.5);
    case 8: add(table[n]); break;
    default: sum = -1;
    }
    alignas(Square) char room[sizeof(Square)];
    Shape *placed = new (room) Square(n);
    assert(placed->area() > 0);
    printf("%c %g %d %d %d %g %d %d %u %s\n", copy.tag, copy.weight, copy.small, sum, primes[n % 4], placed->area(), operations[n % 2](n),
           operations[n / 8](n), me.x + block.y + warpSize, n > 3 ? "yes" : "no");
    __int128 huge = (__int128(n) << 100) + n;
    printf("128 bits %lld %llu\n", (long long)(-huge / (1000003ll * n << 30)), (unsigned long long)((unsigned __int128)huge % 1000000007));
    int reused = 0;
    for (int round = 0; round < 100; round++) {
        int *memory = (int *)malloc(1 << 20);
        reused += memory != NULL;
        free(memory);
    }
    printf("heap %d, too large %d\n", reused, malloc(size_t(n) << 30) == NULL);
}

__device__ int whole[8] = {0, 0, 99, -99, -1, 0, 0, 5};
__device__ unsigned wrapping[2];
__device__ unsigned long long wide;
__device__ double precise;
__device__ float swapped;
__device__ half small_sum;

__global__ void atomics()
{
    __shared__ int in_block;
    int t = threadIdx.x;
    if (t == 0) in_block = 0;
    __syncthreads();
    atomicAdd_block(&in_block, 2);
    atomicAdd_system(whole, t), atomicSub(whole + 1, 1), atomicMin(whole + 2, t - 3), atomicMax(whole + 3, t);
    atomicAnd(whole + 4, ~(1 << t % 8)), atomicOr(whole + 5, 1 << t % 4), atomicXor(whole + 6, t + 1), atomicCAS(whole + 7, 5, 6);
    atomicInc(wrapping, 9), atomicDec(wrapping + 1, 9), atomicAdd(&wide, 1ull << 33), atomicAdd(&precise, 0.25), atomicExch(&swapped, 1.5f);
    atomicAdd(&small_sum, __float2half(0.5f));
    __threadfence();
    int odd = __syncthreads_count(t % 2), all = __syncthreads_and(t < 63), any = __syncthreads_or(t == 63);
    if (t) return;
    for (int value : whole) printf("%d ", value);
    printf("%u %u %llu %g %g %g %d, %d %d %d\n", wrapping[0], wrapping[1], wide, precise, swapped, (float)small_sum, in_block, odd, all, any);
}

int main()
{
    printf("host %g %g %u %g %x %g\n", rsqrt(4.0), rsqrtf(16), min(-1, 1u), length(make_float3(1, 2, 2)), __half_as_ushort(__float2half(0.1f)),
           __half2float(__float2half(1e-7f)));
    mathematics<<<1, 1>>>(0.5f, 7);
    makeShapes<<<1, 64>>>();
    useShapes<<<1, 64>>>();
    language<<<1, 1>>>(Record{'r', 2.5, {1, 2, 3, 4, 5}, true, -3}, 7);
    atomics<<<1, 64>>>();
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
