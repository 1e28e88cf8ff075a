// A wide blur.
#include <stdio.h>

void solve(const float *image, float *blurred, int rows, int cols, int side)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float image[9] = {8, 0, 1, 2, 1, 8, 8, 5, 0}, *d_image;
    float blurred[4], *d_blurred;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_blurred, sizeof blurred);
    solve(d_image, d_blurred, 2, 2, 2);
    cudaMemcpy(blurred, d_blurred, sizeof blurred, cudaMemcpyDeviceToHost);
    printf("expected: 11 10 16 14\nblurred: ");
    for (float value : blurred)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_blurred);
    return 0;
}
