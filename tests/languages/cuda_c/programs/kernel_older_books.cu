// What older books and their readers write. Today's nvcc does not build this.
#include "cuda_runtime.h"
#include "device_functions.h"
#include "device_launch_parameters.h"
#include <stdio.h>

texture<float> line;
texture<unsigned char, 2, cudaReadModeNormalizedFloat> picture;

int max(int a, int b) { return a > b ? a : b; }
__device__ double atomicAdd(double *address, double value)
{
    unsigned long long *bits = (unsigned long long *)address, seen = *bits, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != seen);
    return __longlong_as_double(seen);
}
#define min(a, b) ((a) < (b) ? (a) : (b))
#include <cooperative_groups.h>
#include <cuda_fp16.h>

struct cuComplex {
    float r, i;
    __device__ cuComplex(float r, float i) : r(r), i(i) {}
};
__device__ double total;

__global__ void older()
{
    float sum = tex1Dfetch(line, threadIdx.x);
    for (int offset = warpSize / 2; offset > 0; offset /= 2) sum += __shfl_down(sum, offset);
    atomicAdd(&total, (double)max((int)threadIdx.x, 30));
    unsigned odd = __ballot(threadIdx.x & 1);
    __syncthreads();
    if (threadIdx.x == 0) printf("%g %g %x %.4f\n", sum, total, odd, tex2D(picture, 1.0f, min(cuComplex(9, 0).r, 2)));
}

int main()
{
    float numbers[] = {1, 2, 3, 4}, *linear;
    unsigned char shades[] = {0, 0, 51, 153};
    cudaMalloc((void **)&linear, sizeof numbers);
    cudaMemcpy(linear, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaBindTexture(NULL, line, linear);

    cudaArray *array;
    cudaMallocArray(&array, &picture.channelDesc, 2, 2);
    cudaMemcpyToArray(array, 0, 0, shades, sizeof shades, cudaMemcpyHostToDevice);
    picture.filterMode = cudaFilterModeLinear;
    cudaBindTextureToArray(picture, array);

    older<<<1, 32>>>();
    cudaUnbindTexture(line);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
