// Time one kernel five ways. Two of them mislead.
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

#define STEPS 50000
#define BLOCKS 128
#define THREADS 32

// Each step must wait for the one before it.
__global__ void settle(double *x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double value = x[i];
    for (int step = 0; step < STEPS; step++)
        value = 0.5 * value + 1;
    x[i] = value;
}

double wall_ms()
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec * 1e3 + now.tv_usec / 1e3;
}

double cpu_ms()
{
    return 1e3 * clock() / CLOCKS_PER_SEC;
}

double stopwatch(double (*now)(), bool wait, double *d_x)
{
    double start = now();
    settle<<<BLOCKS, THREADS>>>(d_x);
    if (wait)
        cudaDeviceSynchronize();
    double elapsed = now() - start;
    cudaDeviceSynchronize();
    return elapsed;
}

float events(double *d_x)
{
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    settle<<<BLOCKS, THREADS>>>(d_x);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float elapsed;
    cudaEventElapsedTime(&elapsed, start, stop);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return elapsed;
}

int main()
{
    double *d_x, first;
    cudaMalloc(&d_x, BLOCKS * THREADS * sizeof(double));
    cudaMemset(d_x, 0, BLOCKS * THREADS * sizeof(double));

    // The first call also loads the kernel.
    printf("first call   %8.3f ms\n", stopwatch(wall_ms, true, d_x));
    // A launch returns before its kernel ends.
    printf("no sync      %8.3f ms\n", stopwatch(wall_ms, false, d_x));
    printf("gettimeofday %8.3f ms\n", stopwatch(wall_ms, true, d_x));
    // Right only while the host spins: try --sync block.
    printf("clock()      %8.3f ms\n", stopwatch(cpu_ms, true, d_x));
    printf("CUDA events  %8.3f ms\n", events(d_x));

    cudaMemcpy(&first, d_x, sizeof first, cudaMemcpyDeviceToHost);
    printf("correct: %s\n", first == 2 ? "True" : "False");
    cudaFree(d_x);
    return 0;
}
