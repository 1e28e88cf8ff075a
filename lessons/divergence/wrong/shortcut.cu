// Each warp agrees, but one block does everything.
#include <stdio.h>

#define N 32768

__global__ void grow(float *balance, int n, int days)
{
    if (blockIdx.x > 0)
        return;
    for (int t = threadIdx.x; t < n; t += blockDim.x) {
        int evens = (n + 1) / 2;
        int i = t < evens ? 2 * t : 2 * (t - evens) + 1;

        float money = balance[i];
        if (i % 2 == 0) {
            for (int day = 0; day < days; day++)
                money *= 1.001f;
        } else {
            for (int day = 0; day < days; day++)
                money -= 0.25f;
        }
        balance[i] = money;
    }
}

int main()
{
    static float balance[N];
    for (int i = 0; i < N; i++)
        balance[i] = 1000.0f;

    float *d_balance;
    cudaMalloc(&d_balance, sizeof balance);
    cudaMemcpy(d_balance, balance, sizeof balance, cudaMemcpyHostToDevice);
    grow<<<N / 256, 256>>>(d_balance, N, 365);
    cudaMemcpy(balance, d_balance, sizeof balance, cudaMemcpyDeviceToHost);
    printf("Account 0: %.0f, account 1: %.0f\n", balance[0], balance[1]);
    cudaFree(d_balance);
    return 0;
}
