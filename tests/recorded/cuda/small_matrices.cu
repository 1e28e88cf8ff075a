// Squares many 4x4 matrices: a thread a matrix, and a thread an element with the matrix in shared memory.
#include <cmath>
#include <cstdio>
#include <vector>

const int COUNT = 1 << 17;

__global__ void matrixEach(const float* in, float* out) {
    int m = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 4; c++) {
            float sum = 0;
            for (int k = 0; k < 4; k++) sum += in[m + 4 * r + k] * in[m + 4 * k + c];
            out[m + 4 * r + c] = sum;
        }
}

__global__ void elementEach(const float* in, float* out) {
    __shared__ float own[256];
    int t = threadIdx.x, i = blockIdx.x * 256 + t, m = t / 16 * 16, r = t / 4 % 4, c = t % 4;
    own[t] = in[i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 4; k++) sum += own[m + 4 * r + k] * own[m + 4 * k + c];
    out[i] = sum;
}

int main() {
    std::vector<float> values(16 * COUNT);
    unsigned seed = 7;
    for (float& value : values) value = (seed = seed * 1664525u + 1013904223u) >> 28;
    size_t bytes = values.size() * sizeof(float);
    float *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, values.data(), bytes, cudaMemcpyHostToDevice);
    for (int way = 0; way < 2; way++) {
        for (int repeat = 0; repeat < 3; repeat++) {
            if (way == 0) matrixEach<<<COUNT / 256, 256>>>(in, out);
            else elementEach<<<16 * COUNT / 256, 256>>>(in, out);
        }
        cudaMemcpy(values.data(), out, bytes, cudaMemcpyDeviceToHost);
        double total = 0;
        for (float value : values) total += value;
        printf("%.0f\n", total);
    }
    cudaFree(in);
    cudaFree(out);
}
