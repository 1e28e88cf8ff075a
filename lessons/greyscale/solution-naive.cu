// Colour to grey: right, and slow.
#include <stdio.h>

__global__ void to_grey(const unsigned char *image, unsigned char *grey, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows)
        for (int col = 0; col < cols; col++)
            grey[row * cols + col] = (77 * image[(row * cols + col) * 3 + 0] + 150 * image[(row * cols + col) * 3 + 1] +
                                      29 * image[(row * cols + col) * 3 + 2]) >>
                                     8;
}

void solve(const unsigned char *image, unsigned char *grey, int rows, int cols)
{
    to_grey<<<(rows + 255) / 256, 256>>>(image, grey, rows, cols);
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
