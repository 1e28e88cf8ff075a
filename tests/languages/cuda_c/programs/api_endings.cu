// Ends in the way that its argument names.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <windows.h>

__global__ void hello() { printf("from the GPU\n"); }
__global__ void churn(float *out) { for (int i = 0; i < 20000; i++) out[threadIdx.x] = sinf(out[threadIdx.x] + i); }

static int recurse(volatile int *depth) { volatile int next = *depth + 1; return recurse(&next) + next; }  // overflow
static void farewell() { printf("farewell\n"); }

static void time_a_kernel(float *d) {
    timeval before, after;
    LARGE_INTEGER first, last, rate;
    cudaEvent_t start, end;
    float ms;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    time_t date = time(NULL);
    clock_t ticks = clock();
    gettimeofday(&before, NULL);
    QueryPerformanceCounter(&first);
    cudaEventRecord(start);
    churn<<<1, 32>>>(d);
    cudaEventRecord(end);
    cudaDeviceSynchronize();
    QueryPerformanceCounter(&last);
    gettimeofday(&after, NULL);
    ticks = clock() - ticks;
    QueryPerformanceFrequency(&rate);
    cudaEventElapsedTime(&ms, start, end);
    printf("%f %f %f %f %ld\n", ms, (after.tv_sec - before.tv_sec) * 1e3 + (after.tv_usec - before.tv_usec) / 1e3,
           1e3 * (last.QuadPart - first.QuadPart) / rate.QuadPart, 1e3 * ticks / CLOCKS_PER_SEC, (long)date);
}

int main(int argc, char **argv) {
    volatile int zero = 0;
    volatile char large[32 << 20];
    large[argc] = 0;
    float *d;
    cudaMalloc(&d, 128);  // allocation
    cudaMemset(d, 0, 128);
    printf("started\n");
#define IF(way) if (!strcmp(argv[1], way))
    IF("device") churn<<<1, 1>>>(d);
    IF("device") printf("%f\n", d[1]);  // device
    IF("library") puts((char *)d);  // library
    IF("copy") cudaMemcpy((void *)64, d, 4, cudaMemcpyDeviceToHost);  // copy
    IF("null") *(int *)(size_t)zero = 1;  // null
    IF("overflow") recurse(&zero);
    IF("assert") assert(zero);  // assert
    IF("twice") {
        void *volatile block = malloc(5000), *volatile next = malloc(5000);
        free(block);
        free(block);  // twice
    }
    IF("loop") while (!zero) {}  // loop
    IF("lost") hello<<<1, 1>>>();  // lost
    IF("launch") hello<<<1, 2048>>>();  // launch
    IF("handled") cudaSetDevice(9);
    IF("clocks") time_a_kernel(d);
    IF("exit") {
        atexit(farewell);
        exit(getchar());
    }
}
