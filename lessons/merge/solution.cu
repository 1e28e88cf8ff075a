// Merge two sorted lists into one.
#include <stdio.h>

__global__ void merge(const int *a, const int *b, int *c, int n, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n + m) {
        int from_a = i < n;
        int index = from_a ? i : i - n;
        int value = from_a ? a[index] : b[index];
        int low = 0, high = from_a ? m : n;
        while (low < high) {
            int middle = (low + high) >> 1;
            int goes_before = from_a ? b[middle] < value : a[middle] <= value;
            if (goes_before) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        c[index + low] = value;
    }
}

void solve(const int *a, const int *b, int *c, int n, int m)
{
    merge<<<(n + m + 255) / 256, 256>>>(a, b, c, n, m);
}

int main()
{
    const int n = 70000, m = 50000;
    static int a[n];
    for (int i = 0; i < n; i++)
        a[i] = i * 2;
    static int b[m];
    for (int i = 0; i < m; i++)
        b[i] = i * 3 + 1;
    static int c[n + m];

    int *d_a;
    cudaMalloc(&d_a, sizeof a);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    int *d_b;
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_b, b, sizeof b, cudaMemcpyHostToDevice);
    int *d_c;
    cudaMalloc(&d_c, sizeof c);
    solve(d_a, d_b, d_c, n, m);
    cudaMemcpy(c, d_c, sizeof c, cudaMemcpyDeviceToHost);
    printf("c: %d %d ... %d\n", c[0], c[1], c[n + m - 1]);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_c);
    return 0;
}
