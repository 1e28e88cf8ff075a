// Colour to grey.
#include <stdio.h>

#define EACH 4 // Pixels for each thread, so that fewer blocks need starting.

__global__ void to_grey(const unsigned char *image, unsigned char *grey, int rows, int cols)
{
    int row = blockIdx.y;
    for (int k = 0; k < EACH; k++) {
        int col = (blockIdx.x * EACH + k) * blockDim.x + threadIdx.x;
        if (col < cols)
            grey[row * cols + col] = (77 * image[(row * cols + col) * 3 + 0] + 150 * image[(row * cols + col) * 3 + 1] +
                                      29 * image[(row * cols + col) * 3 + 2]) >>
                                     8;
    }
}

void solve(const unsigned char *image, unsigned char *grey, int rows, int cols)
{
    int width = 256 * EACH;
    to_grey<<<dim3((cols + width - 1) / width, rows), 256>>>(image, grey, rows, cols);
}

int main()
{
    unsigned char image[12] = {207, 21, 45, 60, 46, 205, 222, 149, 10, 24, 85, 110}, *d_image;
    unsigned char grey[4], *d_grey;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_grey, sizeof grey);
    solve(d_image, d_grey, 2, 2);
    cudaMemcpy(grey, d_grey, sizeof grey, cudaMemcpyDeviceToHost);
    printf("expected: 79 68 155 69\ngrey:    ");
    for (unsigned char value : grey)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_grey);
    return 0;
}
