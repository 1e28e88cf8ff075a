// The pull of the stars.
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define WARPS 8

__device__ float warp_sum(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__global__ void attract(const float *place, float *pull, int n)
{
    int i = blockIdx.x * WARPS + threadIdx.y;
    if (i < n) {
        float x = place[0 * n + i], y = place[1 * n + i], z = place[2 * n + i];
        float ax = 0.0f, ay = 0.0f, az = 0.0f;
        for (int j = threadIdx.x; j < n; j += 32) {
            float dx = place[0 * n + j] - x;
            float dy = place[1 * n + j] - y;
            float dz = place[2 * n + j] - z;
            float square = dx * dx + dy * dy + dz * dz + 0.01f;
            float inverse = rsqrtf(square);
            float strength = inverse * inverse * inverse;
            ax += dx * strength;
            ay += dy * strength;
            az += dz * strength;
        }
        ax = warp_sum(ax);
        ay = warp_sum(ay);
        az = warp_sum(az);
        if (threadIdx.x == 0) {
            pull[0 * n + i] = ax;
            pull[1 * n + i] = ay;
            pull[2 * n + i] = az;
        }
    }
}

void solve(const float *place, float *pull, int n)
{
    attract<<<(n + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(place, pull, n);
}

int main()
{
    float place[9] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1, 0, -0.7, 0.5}, *d_place;
    float pull[9], *d_pull;
    cudaMalloc(&d_place, sizeof place);
    cudaMemcpy(d_place, place, sizeof place, cudaMemcpyHostToDevice);
    cudaMalloc(&d_pull, sizeof pull);
    solve(d_place, d_pull, 3);
    cudaMemcpy(pull, d_pull, sizeof pull, cudaMemcpyDeviceToHost);
    printf("expected: 0.548 0.0471 -0.596 -0.584 0.624 -0.0398 -0.207 0.564 -0.357\npull:    ");
    for (float value : pull)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_place);
    cudaFree(d_pull);
    return 0;
}
