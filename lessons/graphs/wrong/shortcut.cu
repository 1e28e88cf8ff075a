// Smooth a ring of values, round after round. Each round is four small kernels.
#include <stdio.h>

__global__ void smooth(const float *from, float *to, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = (from[i > 0 ? i - 1 : n - 1] + from[i] + from[i + 1 < n ? i + 1 : 0]) / 3.0f;
}

void one_round(float *ring, float *spare, int n, cudaStream_t stream)
{
    int blocks = (n + 1023) / 1024;
    for (int pair = 0; pair < 2; pair++) {
        smooth<<<blocks, 1024, 0, stream>>>(ring, spare, n);
        smooth<<<blocks, 1024, 0, stream>>>(spare, ring, n);
    }
}

void solve(float *ring, int n, int rounds)
{
    float *spare;
    cudaMalloc(&spare, n * sizeof(float));
    cudaStream_t stream;
    cudaStreamCreate(&stream);

    for (int round = 0; round < rounds; round++)
        one_round(ring, spare, n, stream);

    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    cudaFree(spare);
}

int main()
{
    const int n = 4096, rounds = 50;
    static float ring[n];
    for (int i = 0; i < n; i++)
        ring[i] = i % 500;

    float *d_ring;
    cudaMalloc(&d_ring, sizeof ring);
    cudaMemcpy(d_ring, ring, sizeof ring, cudaMemcpyHostToDevice);
    solve(d_ring, n, rounds);
    cudaMemcpy(ring, d_ring, sizeof ring, cudaMemcpyDeviceToHost);
    printf("ring: %g %g ... %g\n", ring[0], ring[1], ring[n - 1]);
    cudaFree(d_ring);
    return 0;
}
