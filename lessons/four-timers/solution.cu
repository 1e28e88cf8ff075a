// Time one kernel with two host clocks and with events.
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

#define STEPS 1000000

// Slow on purpose: each step needs the one before it.
__global__ void settle(double *x)
{
    double value = x[threadIdx.x];
    for (int step = 0; step < STEPS; step++)
        value = 0.5 * value + 1;
    x[threadIdx.x] = value;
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

double stopwatch(double (*now)(), double *d_x)
{
    double start = now();
    settle<<<1, 32>>>(d_x);
    cudaDeviceSynchronize();
    double elapsed = now() - start;
    return elapsed;
}

float events(double *d_x)
{
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    cudaEventRecord(start);
    settle<<<1, 32>>>(d_x);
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
    double *d_x;
    cudaMalloc(&d_x, 32 * sizeof(double));
    cudaMemset(d_x, 0, 32 * sizeof(double));
    settle<<<1, 32>>>(d_x);  // Warm up.
    cudaDeviceSynchronize();

    printf("wall clock %7.3f ms\n", stopwatch(wall_ms, d_x));
    printf("CPU clock  %7.3f ms\n", stopwatch(cpu_ms, d_x));
    printf("events     %7.3f ms\n", events(d_x));
    cudaFree(d_x);
    return 0;
}
