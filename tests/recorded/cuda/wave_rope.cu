// A wave on many short ropes: one launch a step, and every step in one launch on shared memory.
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

const int ROPES = 1024, POINTS = 256, STEPS = 4;

__global__ void oneStep(const float* now, float* before) {
    int i = blockIdx.x * POINTS + threadIdx.x;
    if (threadIdx.x > 0 && threadIdx.x < POINTS - 1)
        before[i] = 2 * now[i] - before[i] + 0.25f * (now[i - 1] - 2 * now[i] + now[i + 1]);
}

__global__ void manySteps(float* height, int steps) {
    __shared__ float rope[2][POINTS];
    int t = threadIdx.x, i = blockIdx.x * POINTS + t;
    rope[0][t] = rope[1][t] = height[i];
    for (int step = 0; step < steps; step++) {
        float *now = rope[step % 2], *before = rope[1 - step % 2];
        __syncthreads();
        if (t > 0 && t < POINTS - 1) before[t] = 2 * now[t] - before[t] + 0.25f * (now[t - 1] - 2 * now[t] + now[t + 1]);
    }
    height[i] = rope[steps % 2][t];
}

void report(const float* height) {
    std::vector<float> values(ROPES * POINTS);
    cudaMemcpy(values.data(), height, values.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%.3f\n", values[100]);
}

int main() {
    std::vector<float> plucked(ROPES * POINTS);
    for (int i = 0; i < ROPES * POINTS; i++) plucked[i] = sinf(i % POINTS * 0.05f);
    size_t bytes = plucked.size() * sizeof(float);
    float *now, *before;
    cudaMalloc(&now, bytes);
    cudaMalloc(&before, bytes);
    cudaMemcpy(now, plucked.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(before, plucked.data(), bytes, cudaMemcpyHostToDevice);
    for (int step = 0; step < STEPS; step++) oneStep<<<ROPES, POINTS>>>(now, before), std::swap(now, before);
    report(now);
    for (int steps : {STEPS, 16 * STEPS, 64 * STEPS}) {
        cudaMemcpy(now, plucked.data(), bytes, cudaMemcpyHostToDevice);
        manySteps<<<ROPES, POINTS>>>(now, steps);
        report(now);
    }
    cudaFree(now);
    cudaFree(before);
}
