// The discrete Fourier transform by its definition, with sines computed and with a table of them.
#include <cmath>
#include <cstdio>
#include <vector>

const int N = 4096;

__global__ void computed(const float* signal, const float2*, float* power) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    float re = 0, im = 0;
    for (int n = 0; n < N; n++) {
        float angle = 6.2831853f * (k * n % N) / N;
        re += signal[n] * cosf(angle), im -= signal[n] * sinf(angle);
    }
    power[k] = re * re + im * im;
}

__global__ void tabled(const float* signal, const float2* turns, float* power) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    float re = 0, im = 0;
    for (int n = 0; n < N; n++) {
        float2 turn = turns[k * n % N];
        re += signal[n] * turn.x, im -= signal[n] * turn.y;
    }
    power[k] = re * re + im * im;
}

int main() {
    std::vector<float> signal(N), power(N);
    std::vector<float2> turns(N);
    for (int n = 0; n < N; n++) {
        signal[n] = sin(2 * M_PI * 50 * n / N);
        turns[n] = make_float2(cos(2 * M_PI * n / N), sin(2 * M_PI * n / N));
    }
    float *d_signal, *d_power;
    float2* d_turns;
    cudaMalloc(&d_signal, N * sizeof(float));
    cudaMalloc(&d_power, N * sizeof(float));
    cudaMalloc(&d_turns, N * sizeof(float2));
    cudaMemcpy(d_signal, signal.data(), N * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_turns, turns.data(), N * sizeof(float2), cudaMemcpyHostToDevice);
    for (auto kernel : {computed, tabled}) {
        for (int repeat = 0; repeat < 3; repeat++) kernel<<<N / 64, 64>>>(d_signal, d_turns, d_power);
        cudaMemcpy(power.data(), d_power, N * sizeof(float), cudaMemcpyDeviceToHost);
        printf("%.1f\n", sqrtf(power[50]));
    }
    cudaFree(d_signal);
    cudaFree(d_power);
    cudaFree(d_turns);
}
