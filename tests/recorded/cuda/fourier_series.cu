// Sums 64 terms of a square wave's series in double, in float, and with the fast sine.
#include <cmath>
#include <cstdio>
#include <vector>

const int N = 1 << 17, TERMS = 64;

__global__ void inDouble(float* y, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double x = 3.0 * i / N, sum = 0;
    for (int k = 1; k < 2 * terms; k += 2) sum += sin(k * x) / k;
    y[i] = sum;
}

__global__ void inFloat(float* y, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = 3.0f * i / N, sum = 0;
    for (int k = 1; k < 2 * terms; k += 2) sum += sinf(k * x) / k;
    y[i] = sum;
}

__global__ void withFastSine(float* y, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = 3.0f * i / N, sum = 0;
    for (int k = 1; k < 2 * terms; k += 2) sum += __fdividef(__sinf(k * x), k);
    y[i] = sum;
}

int main() {
    std::vector<float> y(N);
    float* d_y;
    cudaMalloc(&d_y, N * sizeof(float));
    for (auto kernel : {inDouble, inFloat, withFastSine}) {
        for (int repeat = 0; repeat < 3; repeat++) kernel<<<N / 256, 256>>>(d_y, TERMS);
        cudaMemcpy(y.data(), d_y, N * sizeof(float), cudaMemcpyDeviceToHost);
        double total = 0;
        for (float value : y) total += value;
        printf("%.3f\n", total / N);
    }
    cudaFree(d_y);
}
