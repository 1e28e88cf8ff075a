// Find out whether a launch worked, and what the GPU allows.
#include <stdio.h>

__global__ void nothing() {}

void attempt(int threads)
{
    nothing<<<1, threads>>>();
    cudaError_t error = cudaSuccess;  // TODO: ask whether the launch was refused.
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
    int limit = 256;  // TODO: ask the device.
    attempt(limit);
    return 0;
}
