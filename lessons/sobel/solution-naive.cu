// Find the edges: right, and slow.
#include <stdio.h>

__global__ void sobel(const unsigned char *image, int *edges, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        int across = 0, down = 0;
        for (int k = 0; k < 3; k++) {
            int weight = k == 1 ? 2 : 1;
            across += weight * (image[(row + k) * (cols + 2) + col + 2] - image[(row + k) * (cols + 2) + col]);
            down += weight * (image[(row + 2) * (cols + 2) + col + k] - image[row * (cols + 2) + col + k]);
        }
        edges[row * cols + col] = abs(across) + abs(down);
    }
}

void solve(const unsigned char *image, int *edges, int rows, int cols)
{
    sobel<<<dim3((rows + 255) / 256, cols), dim3(256, 1)>>>(image, edges, rows, cols);
}

int main()
{
    unsigned char image[16] = {207, 21, 45, 60, 46, 205, 222, 149, 10, 24, 85, 110, 159, 122, 67, 40}, *d_image;
    int edges[4], *d_edges;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_edges, sizeof edges);
    solve(d_image, d_edges, 2, 2);
    cudaMemcpy(edges, d_edges, sizeof edges, cudaMemcpyDeviceToHost);
    printf("expected: 416 146 442 536\nedges:   ");
    for (int value : edges)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_edges);
    return 0;
}
