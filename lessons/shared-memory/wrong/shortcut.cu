// One block does everything.
#include <stdio.h>
#include <stdlib.h>

#define N 16384
#define HEAT 128

__global__ void rank(const float *times, int *places, int n)
{
    if (blockIdx.x > 0)
        return;
    for (int first = 0; first < n; first += HEAT) {
        int runners = min(HEAT, n - first);
        int i = first + threadIdx.x;

        __shared__ float board[HEAT];
        if (i < n)
            board[threadIdx.x] = times[i];
        __syncthreads();

        if (i < n) {
            float mine = board[threadIdx.x];
            int place = 1;
            for (int k = 0; k < runners; k++)
                place += board[k] < mine;
            places[i] = place;
        }
        __syncthreads();
    }
}

int main()
{
    static float times[N];
    static int places[N];
    for (int i = 0; i < N; i++)
        times[i] = 10.0f + rand() % 1000 / 100.0f;

    float *d_times;
    int *d_places;
    cudaMalloc(&d_times, sizeof times);
    cudaMalloc(&d_places, sizeof places);
    cudaMemcpy(d_times, times, sizeof times, cudaMemcpyHostToDevice);
    rank<<<N / HEAT, HEAT>>>(d_times, d_places, N);
    cudaMemcpy(places, d_places, sizeof places, cudaMemcpyDeviceToHost);
    printf("Runner 0 took %.2f s, for place %d\n", times[0], places[0]);
    cudaFree(d_times);
    cudaFree(d_places);
    return 0;
}
