// Eight years of savings, kept in memory that both processors can use.
#include <stdio.h>
#include <string.h>

#define YEARS 8

__global__ void one_year(float *money, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        money[i] = money[i] * 1.05f;
}

void solve(const float *before, float *after, int n)
{
    float *money;
    cudaMallocManaged(&money, n * sizeof(float));
    memcpy(money, before, n * sizeof(float));
    for (int year = 0; year < YEARS; year++) {
        one_year<<<(n + 255) / 256, 256>>>(money, n);
        cudaDeviceSynchronize();
        for (int i = 0; i < n; i++)  // TODO: take the fee without bringing the array home.
            money[i] -= 1.0f;
    }
    memcpy(after, money, n * sizeof(float));
    cudaFree(money);
}

int main()
{
    const int n = 524288;
    static float before[n], after[n];
    for (int i = 0; i < n; i++)
        before[i] = 100.0f;
    solve(before, after, n);
    printf("100 grows to %.2f\n", after[n - 1]);
    return 0;
}
