// cuRAND's default generator, with near and far sequences and offsets.
#include <curand_kernel.h>
#include <stdio.h>

__global__ void draw(unsigned long long seed, unsigned long long sequence, unsigned long long offset)
{
    curandState state;
    curand_init(seed, sequence, offset, &state);
    printf("%u", curand(&state));
    printf(" %.7f", curand_uniform(&state));
    printf(" %.15f", curand_uniform_double(&state));
    for (int i = 0; i < 3; i++) printf(" %.3f", curand_normal(&state));
    for (int i = 0; i < 2; i++) printf(" %.9f", curand_normal_double(&state));
    printf(" %u\n", curand(&state));
}

int main()
{
    draw<<<1, 1>>>(0, 0, 0);
    draw<<<1, 1>>>(1234, 1, 0);
    draw<<<1, 1>>>(1234, 54321, 1000);
    draw<<<1, 1>>>(~0ull, ~0ull, ~0ull);
    cudaDeviceSynchronize();
}
