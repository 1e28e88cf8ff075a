// Find the edges.
#include <stdio.h>

void solve(const unsigned char *image, int *edges, int rows, int cols)
{
    // TODO: write a kernel, and launch it. The arrays are on the device.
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
