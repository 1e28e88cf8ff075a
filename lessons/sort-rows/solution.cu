// Sort each row.
#include <stdio.h>

#define SLOTS 128
#define LARGEST 2147483647

__global__ void sort_rows(int *a, int rows, int cols)
{
    // A bitonic network: sorted runs of 2, 4, 8 and so on, rising and falling in turn.
    __shared__ int slots[SLOTS];
    int row = blockIdx.x, t = threadIdx.x;
    for (int col = t; col < SLOTS; col += SLOTS / 2)
        slots[col] = col < cols ? a[row * cols + col] : LARGEST;
    for (int run = 2; run <= 128; run *= 2) {
        int gap = run / 2;
        while (gap > 0) {
            __syncthreads();
            int low = 2 * t - (t & (gap - 1));
            int first = slots[low], second = slots[low + gap];
            if ((first > second) == ((low & run) == 0)) {
                slots[low] = second;
                slots[low + gap] = first;
            }
            gap >>= 1;
        }
    }
    __syncthreads();
    for (int col = t; col < cols; col += SLOTS / 2)
        a[row * cols + col] = slots[col];
}

void solve(int *a, int rows, int cols)
{
    sort_rows<<<rows, SLOTS / 2>>>(a, rows, cols);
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
