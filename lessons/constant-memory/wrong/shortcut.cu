// One block does everything.
#include <math.h>
#include <stdio.h>

#define N 32768
#define THREADS 256
#define HARMONICS 16

__constant__ float loudness[HARMONICS];

__global__ void synthesise(const float *phase, float *sound, int n, int harmonics)
{
    for (int i = threadIdx.x; i < n; i += THREADS) {
        float angle = phase[i];
        float total = 0.0f;
        for (int k = 0; k < harmonics; k++)
            total += loudness[k] * sinf((k + 1) * angle);
        sound[i] = total;
    }
}

void solve(const float *phase, float *sound, int n, int harmonics)
{
    float table[HARMONICS];
    for (int k = 0; k < HARMONICS; k++)
        table[k] = 1.0f / (k + 1);

    int blocks = (n + THREADS - 1) / THREADS;
    cudaMemcpyToSymbol(loudness, table, sizeof table);
    synthesise<<<1, THREADS>>>(phase, sound, n, harmonics);
}

int main()
{
    static float values[N];
    for (int i = 0; i < N; i++)
        values[i] = i * 6.2831853f / N;

    float *d_phase, *d_sound;
    cudaMalloc(&d_phase, sizeof values);
    cudaMalloc(&d_sound, sizeof values);
    cudaMemcpy(d_phase, values, sizeof values, cudaMemcpyHostToDevice);
    solve(d_phase, d_sound, N, HARMONICS);
    cudaMemcpy(values, d_sound, sizeof values, cudaMemcpyDeviceToHost);
    printf("A quarter of the way through: %.3f\n", values[N / 4]);
    cudaFree(d_phase);
    cudaFree(d_sound);
    return 0;
}
