// Merge two sorted lists into one.
#include <stdio.h>

// TODO: let every element find its own place.
__global__ void merge(const int *a, const int *b, int *c, int n, int m)
{
    int i = 0, j = 0;
    for (int place = 0; place < n + m; place++) {
        if (j == m || (i < n && a[i] <= b[j])) {
            c[place] = a[i];
            i += 1;
        } else {
            c[place] = b[j];
            j += 1;
        }
    }
}

void solve(const int *a, const int *b, int *c, int n, int m)
{
    merge<<<1, 1>>>(a, b, c, n, m);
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
