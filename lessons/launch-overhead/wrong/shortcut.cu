// There is one launch, but of one block.
#include <stdio.h>

#define ACCOUNTS 1000
#define MONTHS 12
#define THREADS 256

__global__ void year(float *balance, float growth, float deposit, int n)
{
    for (int i = threadIdx.x; i < n; i += THREADS) {
        float money = balance[i];
        for (int month = 0; month < MONTHS; month++)
            money = money * growth + deposit;
        balance[i] = money;
    }
}

// balance is already on the device.
void solve(float *balance, float growth, float deposit, int n)
{
    int blocks = (n + THREADS - 1) / THREADS;
    year<<<1, THREADS>>>(balance, growth, deposit, n);
}

int main()
{
    float first, *d_balance;
    cudaMalloc(&d_balance, ACCOUNTS * sizeof(float));
    cudaMemset(d_balance, 0, ACCOUNTS * sizeof(float));

    solve(d_balance, 1.01f, 50, ACCOUNTS);

    cudaMemcpy(&first, d_balance, sizeof first, cudaMemcpyDeviceToHost);
    printf("After a year: %.2f\n", first);
    cudaFree(d_balance);
    return 0;
}
