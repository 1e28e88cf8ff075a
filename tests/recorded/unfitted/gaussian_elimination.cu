// A benchmark suite's style: steps of Gaussian elimination, and a dynamic programme over rows with a halo.
#include <stdio.h>
#define IN_RANGE(x, low, high) ((x) >= (low) && (x) <= (high))
__global__ void InitMat(float *a, int *wall, int Size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    a[i] = 10.f / (1 + abs(i / Size - i % Size)), wall[i] = i * 7919u % 10;
}
__global__ void Fan1(float *m, float *a, int Size, int t) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < Size - 1 - t) *(m + Size * (i + t + 1) + t) = *(a + Size * (i + t + 1) + t) / *(a + Size * t + t);
}
__global__ void Fan2(float *m, float *a, int Size, int t) {
    int xidx = blockIdx.x * blockDim.x + threadIdx.x, yidx = blockIdx.y * blockDim.y + threadIdx.y;
    if (xidx >= Size - 1 - t || yidx >= Size - t) return;
    a[Size * (xidx + 1 + t) + (yidx + t)] -= m[Size * (xidx + 1 + t) + t] * a[Size * t + (yidx + t)];
}
__global__ void dynproc_kernel(int iteration, int *wall, int *results, int cols) {
    __shared__ int prev[256], result[256];
    int tx = threadIdx.x, xidx = (256 - iteration * 2) * blockIdx.x - iteration + tx;
    bool isValid = IN_RANGE(xidx, 0, cols - 1);
    prev[tx] = isValid ? wall[xidx] : 999;
    __syncthreads();
    for (int i = 0; i < iteration; i++) {
        bool computed = IN_RANGE(tx, i + 1, 254 - i) && isValid;
        if (computed) result[tx] = min(min(prev[tx - 1], prev[tx]), prev[tx + 1]) + wall[cols * (i + 1) + xidx];
        __syncthreads();
        if (computed) prev[tx] = result[tx];
        __syncthreads();
    }
    if (isValid && IN_RANGE(tx, iteration, 255 - iteration)) results[xidx] = prev[tx];
}
int main() {
    int Size = 1024, *wall, *results, path;
    float *m, *a, corner;
    cudaMalloc(&m, Size * Size * 4), cudaMalloc(&a, Size * Size * 4), cudaMalloc(&wall, Size * Size * 4), cudaMalloc(&results, 200000);
    InitMat<<<Size * Size / 256, 256>>>(a, wall, Size);
    for (int t = 0; t < 2; t++) {
        Fan1<<<2, 512>>>(m, a, Size, t);
        int side = t ? 16 : 4;
        Fan2<<<dim3(Size / side, Size / side), dim3(side, side)>>>(m, a, Size, t);
    }
    dynproc_kernel<<<49000 / 216 + 1, 256>>>(20, wall, results, 49000);
    cudaMemcpy(&corner, a + 2 * Size + 2, 4, cudaMemcpyDeviceToHost), cudaMemcpy(&path, results + 500, 4, cudaMemcpyDeviceToHost);
    printf("%.3f %d\n", corner, path);
    cudaFree(m), cudaFree(a), cudaFree(wall), cudaFree(results);
}
