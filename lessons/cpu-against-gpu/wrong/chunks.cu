// The classic experiment: two sums over 1,048,576 ints, on the GPU and on the CPU.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define BLOCKS 32
#define THREADS 256

__host__ __device__ int term(int x, int formula)
{
    if (formula == 1)
        return x * x * x - x * x - x;
    int digit = x % 10;
    return digit * digit * digit;
}

__global__ void block_sums(const int *values, int *sums, clock_t *ticks, int n, int formula)
{
    __shared__ int part[THREADS];
    int t = threadIdx.x, b = blockIdx.x;
    if (t == 0)
        ticks[b] = clock();

    int mine = 0;
    int chunk = (n + BLOCKS * THREADS - 1) / (BLOCKS * THREADS);
    int first = (b * THREADS + t) * chunk;
    for (int i = first; i < first + chunk && i < n; i++)
        mine += term(values[i], formula);

    part[t] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            part[t] += part[t + half];
    }
    if (t == 0) {
        sums[b] = part[0];
        ticks[BLOCKS + b] = clock();
    }
}

// Block b began at ticks[b] and ended at ticks[BLOCKS + b], by the clock of this GPU's only SM.
long kernel_cycles(const clock_t *ticks)
{
    clock_t first = ticks[0], last = ticks[BLOCKS];
    for (int b = 1; b < BLOCKS; b++) {
        if (ticks[b] < first)
            first = ticks[b];
        if (ticks[BLOCKS + b] > last)
            last = ticks[BLOCKS + b];
    }
    return last - first;
}

void solve(const int *values, long long *total, int n, int formula)
{
    int sums[BLOCKS], *d_values, *d_sums;
    clock_t ticks[2 * BLOCKS], *d_ticks;
    cudaMalloc(&d_values, n * sizeof(int));
    cudaMalloc(&d_sums, sizeof sums);
    cudaMalloc(&d_ticks, sizeof ticks);
    cudaMemcpy(d_values, values, n * sizeof(int), cudaMemcpyHostToDevice);
    block_sums<<<BLOCKS, THREADS>>>(d_values, d_sums, d_ticks, n, formula);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    cudaMemcpy(ticks, d_ticks, sizeof ticks, cudaMemcpyDeviceToHost);
    cudaFree(d_values);
    cudaFree(d_sums);
    cudaFree(d_ticks);

    int khz;
    cudaDeviceGetAttribute(&khz, cudaDevAttrClockRate, 0);
    long cycles = kernel_cycles(ticks);
    printf("%d ints: kernel %ld cycles, %.3f ms\n", n, cycles, (double)cycles / khz);
    *total = 0;
    for (int b = 0; b < BLOCKS; b++)
        *total += sums[b];
}

int main(void)
{
    enum { N = 1048576 };
    static int values[N];
    for (int i = 0; i < N; i++)
        values[i] = rand() % 40;  // Small, so a block's sum fits an int.

    for (int formula = 1; formula <= 2; formula++) {
        long long on_gpu, on_cpu = 0;
        solve(values, &on_gpu, N, formula);
        clock_t begin = clock();
        for (int i = 0; i < N; i++)
            on_cpu += term(values[i], formula);
        double cpu_ms = 1000.0 * (clock() - begin) / CLOCKS_PER_SEC;
        printf("  formula %d: GPU sum %lld, CPU sum %lld in %.3f ms\n", formula, on_gpu, on_cpu, cpu_ms);
    }
    return 0;
}
