// Sort each row: right, and slow.
#include <stdio.h>

__global__ void sort_rows(int *a, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        for (int col = 1; col < cols; col++) {
            int value = a[row * cols + col], at = col;
            while (at > 0 && a[row * cols + at - 1] > value) {
                a[row * cols + at] = a[row * cols + at - 1];
                at -= 1;
            }
            a[row * cols + at] = value;
        }
    }
}

void solve(int *a, int rows, int cols)
{
    sort_rows<<<(rows + 31) / 32, 32>>>(a, rows, cols);
}

int main()
{
    int a[10] = {811, 85, 179, 236, 181, 801, 869, 582, 39, 94}, *d_a;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    solve(d_a, 2, 5);
    cudaMemcpy(a, d_a, sizeof a, cudaMemcpyDeviceToHost);
    printf("expected: 85 179 181 236 811 39 94 582 801 869\na:       ");
    for (int value : a)
        printf(" %d", value);
    printf("\n");
    cudaFree(d_a);
    return 0;
}
