// cuRAND's Philox generator. The numbers are those of the real header, compiled for the host.
#include <curand.h>
#include <curand_kernel.h>
#include <stdio.h>

__global__ void draw(unsigned long long seed, unsigned long long sequence, unsigned long long offset)
{
    curandStatePhilox4_32_10_t state;
    curand_init(seed, sequence, offset, &state);
    printf("%u", curand(&state));
    printf(" %u", curand4(&state).w);
    printf(" %.7f", curand_uniform4(&state).y);
    printf(" %.12f", curand_uniform_double(&state));
    printf(" %.15f", curand_uniform2_double(&state).y);
    for (int i = 0; i < 3; i++) printf(" %.3f", curand_normal(&state));
    printf(" %.3f", curand_normal4(&state).z);
    printf(" %.9f", curand_normal_double(&state));
    skipahead(7, &state);
    skipahead_sequence(3, &state);
    printf(" %u\n", curand(&state));
}

int main()
{
    draw<<<1, 1>>>(0, 0, 0);
    draw<<<1, 1>>>(1234, 54321, 1003);
    draw<<<1, 1>>>(~0ull, ~0ull, ~0ull);
    cudaDeviceSynchronize();
}
