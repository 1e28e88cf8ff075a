// Max pooling.
#include <stdio.h>

void solve(const float *image, float *pooled, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float image[16] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1, 0, -0.7, 0.5, -0.8, -0.2, 0, -0.1, 0.2, 0.5, 0.9}, *d_image;
    float pooled[4], *d_pooled;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_pooled, sizeof pooled);
    solve(d_image, d_pooled, 2, 2);
    cudaMemcpy(pooled, d_pooled, sizeof pooled, cudaMemcpyDeviceToHost);
    printf("expected: -0.1 0.6 0.5 0.9\npooled:  ");
    for (float value : pooled)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_pooled);
    return 0;
}
