// The twins of the kernels in workloads.py, with the same arguments: NAME gpu REPEATS [ELEMENTS]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TILE 16

__global__ void add(const float *a, const float *b, float *c, int n, int turn)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

__global__ void matmul(const float *a, const float *b, float *c, int n, int turn)
{
    __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
    float total = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[ty][tx] = a[y * n + start + tx];
        tile_b[ty][tx] = b[(start + ty) * n + x];
        __syncthreads();
        for (int k = 0; k < TILE; k++) total += tile_a[ty][k] * tile_b[k][tx];
        __syncthreads();
    }
    c[y * n + x] = total;
}

__device__ int escape(float real, float imag)
{
    float u = 0, v = 0;
    for (int step = 0; step < 256; step++) {
        if (u * u + v * v > 4) return step;
        float next = u * u - v * v + real;
        v = 2 * u * v + imag;
        u = next;
    }
    return 256;
}

__global__ void mandelbrot(const float *real, const float *imag, float *steps, int n, int turn)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    steps[y * n + x] = escape(real[x], imag[y]);
}

int main(int argc, char **argv)
{
    bool adding = !strcmp(argv[1], "add"), multiplying = !strcmp(argv[1], "matmul");
    int n = adding ? atoi(argv[4]) : multiplying ? 512 : 1024, size = adding ? n : n * n;
    size_t bytes = size * sizeof(float);
    float *host = (float *)malloc(bytes), *arrays[3];
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < size; i++)
            host[i] = adding || multiplying ? (i + k) % 251 / 250.0f : (k ? -1.5f : -2) + 3.0f * i / (n - 1);
        cudaMalloc(&arrays[k], bytes);
        cudaMemcpy(arrays[k], host, bytes, cudaMemcpyHostToDevice);
    }
    for (int repeat = atoi(argv[3]); repeat; repeat--) {
        if (adding) add<<<(n + 255) / 256, 256>>>(arrays[0], arrays[1], arrays[2], n, repeat);
        else if (multiplying) matmul<<<dim3(32, 32), dim3(TILE, TILE)>>>(arrays[0], arrays[1], arrays[2], n, repeat);
        else mandelbrot<<<dim3(32, 128), dim3(32, 8)>>>(arrays[0], arrays[1], arrays[2], n, repeat);
    }
    cudaMemcpy(host, arrays[2], bytes, cudaMemcpyDeviceToHost);
    double total = 0;
    for (int i = 0; i < size; i++) total += host[i];
    printf("%.4g\n", total / size);
    return cudaGetLastError();
}
