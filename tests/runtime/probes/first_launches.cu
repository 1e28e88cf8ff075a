// What the first launch of each kernel costs the host, and what a graph saves. Times are in microseconds.
#include <sys/time.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static double now() { timeval t; gettimeofday(&t, 0); return t.tv_sec * 1e6 + t.tv_usec; }
template <int N> __global__ void small(float *x) { x[threadIdx.x] = N; }
template <int N> __global__ void large(float *x)
{
    float v = x[0];
#pragma unroll
    for (int i = 0; i < 400; i++) v = sinf(v + i) * N;
    x[threadIdx.x] = v;
}
#define TIME(label, ...) { const double t = now(); __VA_ARGS__; cudaDeviceSynchronize(); printf("%s %.0f\n", label, now() - t); }

int main()
{
    float *x;
    cudaMalloc(&x, 64 << 20);
    cudaMemset(x, 0, 64 << 20);
    cudaDeviceSynchronize();
    TIME("first_kernel", small<1><<<1, 32>>>(x))
    TIME("second_kernel", small<2><<<1, 32>>>(x))
    TIME("third_kernel", small<3><<<1, 32>>>(x))
    TIME("fourth_kernel", small<4><<<1, 32>>>(x))
    TIME("first_again", small<1><<<1, 32>>>(x))
    TIME("large_kernel", large<1><<<1, 32>>>(x))
    TIME("large_again", large<1><<<1, 32>>>(x))


    char *host = (char *)malloc(64 << 20);
    TIME("copy_64MiB_into_untouched_malloc", cudaMemcpy(host, x, 64 << 20, cudaMemcpyDeviceToHost))
    TIME("copy_64MiB_again", cudaMemcpy(host, x, 64 << 20, cudaMemcpyDeviceToHost))
}
