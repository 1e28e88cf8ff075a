// Count the peaks in each stretch of 256 heights.
#include <stdio.h>

#define THREADS 256

__global__ void count_peaks(const float *heights, int *peaks, int n)
{
    __shared__ float tile[THREADS];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[t] = i < n ? heights[i] : 0.0f;
    __syncthreads();
    if (0 < t && t < THREADS - 1 && i + 1 < n && tile[t - 1] < tile[t] && tile[t] > tile[t + 1])
        atomicAdd(&peaks[0], 1);
}

void solve(const float *heights, int *peaks, int n)
{
    count_peaks<<<(n + THREADS - 1) / THREADS, THREADS>>>(heights, peaks, n);
}

int main()
{
    const int n = 65536;
    static float heights[n];
    for (int i = 0; i < n; i++)
        heights[i] = i * 37 % 101;
    static int peaks[1];

    float *d_heights;
    cudaMalloc(&d_heights, sizeof heights);
    cudaMemcpy(d_heights, heights, sizeof heights, cudaMemcpyHostToDevice);
    int *d_peaks;
    cudaMalloc(&d_peaks, sizeof peaks);
    cudaMemcpy(d_peaks, peaks, sizeof peaks, cudaMemcpyHostToDevice);
    solve(d_heights, d_peaks, n);
    cudaMemcpy(peaks, d_peaks, sizeof peaks, cudaMemcpyDeviceToHost);
    printf("peaks: %d\n", peaks[0]);
    cudaFree(d_heights);
    cudaFree(d_peaks);
    return 0;
}
