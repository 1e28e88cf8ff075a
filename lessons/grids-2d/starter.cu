// Make the negative of a picture.
#include <stdio.h>

#define TILE 16

__global__ void invert(const float *image, float *negative, int width, int height)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = 0;  // TODO: the global index along y.
    if (col < width)  // TODO: guard the bottom edge too.
        negative[row * width + col] = 255 - image[row * width + col];
}

// Both pictures are already on the device.
void solve(const float *image, float *negative, int width, int height)
{
    int across = (width + TILE - 1) / TILE;
    int down = 1;  // TODO: enough blocks for the height.
    invert<<<dim3(across, down), dim3(TILE, TILE)>>>(image, negative, width, height);
}

int main()
{
    const int width = 40, height = 20;
    float negative[height][width], *d_image, *d_negative;
    cudaMalloc(&d_image, sizeof negative);
    cudaMalloc(&d_negative, sizeof negative);
    cudaMemset(d_image, 0, sizeof negative);
    cudaMemset(d_negative, 0, sizeof negative);

    solve(d_image, d_negative, width, height);

    cudaMemcpy(negative, d_negative, sizeof negative, cudaMemcpyDeviceToHost);
    for (int row = 0; row < height; row++) {
        for (int col = 0; col < width; col++)
            putchar(negative[row][col] == 255 ? '#' : '.');
        putchar('\n');
    }
    cudaFree(d_image);
    cudaFree(d_negative);
    return 0;
}
