// The limit is typed in.
#include <stdio.h>

__global__ void nothing() {}

void attempt(int threads)
{
    nothing<<<1, threads>>>();
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        error = cudaDeviceSynchronize();

    if (error == cudaSuccess)
        printf("%d threads: ok\n", threads);
    else
        printf("%d threads: failed: %s\n", threads, cudaGetErrorString(error));
}

int main()
{
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("This GPU has %d multiprocessors\n", device.multiProcessorCount);

    attempt(4096);
    int limit = 512;
    attempt(limit);
    return 0;
}
