// One thread says every hello.
#include <stdio.h>

__global__ void hello()
{
    for (int i = 0; i < 8; i++)
        printf("Hello from thread %d\n", i);
}

int main()
{
    hello<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("Goodbye from the CPU\n");
    return 0;
}
