// Adds an outer product to a matrix: a thread an element, a thread a row, and a thread a column.
#include <cmath>
#include <cstdio>
#include <vector>

const int N = 2048;

__global__ void elementEach(float* a, const float* x, const float* y) {
    int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
    a[r * N + c] += x[r] * y[c];
}

__global__ void rowEach(float* a, const float* x, const float* y) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    for (int c = 0; c < N; c++) a[r * N + c] += x[r] * y[c];
}

__global__ void columnEach(float* a, const float* x, const float* y) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    for (int r = 0; r < N; r++) a[r * N + c] += x[r] * y[c];
}

int main() {
    std::vector<float> x(N);
    for (int i = 0; i < N; i++) x[i] = i % 7;
    float *a, *d_x, corner;
    cudaMalloc(&a, N * N * sizeof(float));
    cudaMalloc(&d_x, N * sizeof(float));
    cudaMemset(a, 0, N * N * sizeof(float));
    cudaMemcpy(d_x, x.data(), N * sizeof(float), cudaMemcpyHostToDevice);
    for (int way = 0; way < 3; way++) {
        for (int repeat = 0; repeat < 3; repeat++) {
            if (way == 0) elementEach<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(a, d_x, d_x);
            if (way == 1) rowEach<<<N / 64, 64>>>(a, d_x, d_x);
            if (way == 2) columnEach<<<N / 64, 64>>>(a, d_x, d_x);
        }
        cudaMemcpy(&corner, a + N * N - 1, sizeof corner, cudaMemcpyDeviceToHost);
        printf("%.0f\n", corner);
    }
    cudaFree(a);
    cudaFree(d_x);
}
