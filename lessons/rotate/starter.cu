// Rotate a picture.
#include <stdio.h>

void solve(const float *image, float *turned, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float image[6] = {81, 8, 17, 23, 18, 80}, *d_image;
    float turned[6], *d_turned;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_turned, sizeof turned);
    solve(d_image, d_turned, 2, 3);
    cudaMemcpy(turned, d_turned, sizeof turned, cudaMemcpyDeviceToHost);
    printf("expected: 23 81 18 8 80 17\nturned:  ");
    for (float value : turned)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_turned);
    return 0;
}
