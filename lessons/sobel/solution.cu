// Find the edges.
#include <stdio.h>

#define BAND 8 // Rows for each thread, which keeps what it has worked out for the two above.

__global__ void sobel(const unsigned char *image, int *edges, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * BAND;
    if (col >= cols)
        return;
    int slope0 = 0, slope1 = 0, blur0 = 0, blur1 = 0;
    for (int k = 0; k < BAND + 2; k++) {
        if (top + k < rows + 2) {
            int left = image[(top + k) * (cols + 2) + col];
            int right = image[(top + k) * (cols + 2) + col + 2];
            int slope = right - left;
            int blur = left + 2 * image[(top + k) * (cols + 2) + col + 1] + right;
            if (k >= 2)
                edges[(top + k - 2) * cols + col] = abs(slope0 + 2 * slope1 + slope) + abs(blur - blur0);
            slope0 = slope1;
            blur0 = blur1;
            slope1 = slope;
            blur1 = blur;
        }
    }
}

void solve(const unsigned char *image, int *edges, int rows, int cols)
{
    sobel<<<dim3((cols + 255) / 256, (rows + BAND - 1) / BAND), 256>>>(image, edges, rows, cols);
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
