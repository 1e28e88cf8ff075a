// Pack signs into bits.
#include <stdio.h>

void solve(const float *x, unsigned *bits, int words)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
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
