// A median filter.
#include <stdio.h>

void solve(const float *image, float *clean, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
}

int main()
{
    float image[16] = {81, 8, 17, 23, 18, 80, 86, 58, 3, 9, 33, 43, 62, 47, 26, 15}, *d_image;
    float clean[4], *d_clean;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_clean, sizeof clean);
    solve(d_image, d_clean, 2, 2);
    cudaMemcpy(clean, d_clean, sizeof clean, cudaMemcpyDeviceToHost);
    printf("expected: 18 33 33 43\nclean:   ");
    for (float value : clean)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_clean);
    return 0;
}
