// Pack signs into bits.
#include <stdio.h>

#define ALL_LANES 0xffffffffu

__global__ void pack(const float *x, unsigned *bits, int words)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 32 * words;
         i += gridDim.x * blockDim.x) {  // A warp's lanes leave the loop together.
        unsigned votes = __ballot_sync(ALL_LANES, x[i] > 0);
        if (i % 32 == 0)
            bits[i / 32] = votes;
    }
}

void solve(const float *x, unsigned *bits, int words)
{
    pack<<<min((words + 7) / 8, 2048), 256>>>(x, bits, words);
}

int main()
{
    float x[32] = {-0.8, -0.5, 0.6, 0.2,  -0.8, -0.1, 0,    -0.7, 0.5, -0.8, -0.2, 0,   -0.1, 0.2, 0.5,  0.9,
                   -0.4, 0.3,  0.4, -0.4, -1,   0.9,  -0.4, -0.4, 0.8, 0.2,  -0.1, 0.5, -0.9, 0.4, -0.3, -0.8},
          *d_x;
    unsigned bits[1], *d_bits;
    cudaMalloc(&d_x, sizeof x);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMalloc(&d_bits, sizeof bits);
    solve(d_x, d_bits, 1);
    cudaMemcpy(bits, d_bits, sizeof bits, cudaMemcpyDeviceToHost);
    printf("expected: 723968268\nbits:    ");
    for (unsigned value : bits)
        printf(" %u", value);
    printf("\n");
    cudaFree(d_x);
    cudaFree(d_bits);
    return 0;
}
