// Fused attention.
#include <math.h>
#include <stdio.h>

#define ALL_LANES 0xffffffffu
#define D 16
#define PADDED (D + 1)
#define TILE 128
#define WARPS 8 // Each has one query, and its lanes share out the keys.

__device__ float warp_sum(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, gap);
    return value;
}

__device__ float warp_max(float value)
{
    for (int gap = 16; gap >= 1; gap /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, gap));
    return value;
}

__global__ void attend(const float *q, const float *k, const float *v, float *o, int n, int d)
{
    __shared__ float keys[TILE][PADDED];
    __shared__ float values[TILE][PADDED];
    float query[D], mixed[D];
    int i = blockIdx.x * WARPS + threadIdx.y, lane = threadIdx.x;
    for (int c = 0; c < D; c++) {
        query[c] = i < n && c < d ? q[i * d + c] : 0.0f;
        mixed[c] = 0.0f;
    }
    float top = -1e+30f, total = 0.0f;

    for (int first = 0; first < n; first += TILE) {
        for (int at = threadIdx.y * 32 + lane; at < TILE * D; at += WARPS * 32) {
            int j = at / D, c = at % D;
            keys[j][c] = first + j < n && c < d ? k[(first + j) * d + c] : 0.0f;
            values[j][c] = first + j < n && c < d ? v[(first + j) * d + c] : 0.0f;
        }
        __syncthreads();
        for (int j = lane; j < min(TILE, n - first); j += 32) {
            float score = 0.0f;
            for (int c = 0; c < D; c++)
                score += query[c] * keys[j][c];
            // What has been summed so far was scaled by the old maximum.
            float higher = fmaxf(top, score);
            float shrink = expf(top - higher), weight = expf(score - higher);
            top = higher;
            total = total * shrink + weight;
            for (int c = 0; c < D; c++)
                mixed[c] = mixed[c] * shrink + weight * values[j][c];
        }
        __syncthreads();
    }

    float share = expf(top - warp_max(top));
    share /= warp_sum(total * share);
    for (int c = 0; c < D; c++) {
        float result = warp_sum(mixed[c] * share);
        if (lane == 0 && i < n && c < d)
            o[i * d + c] = result;
    }
}

void solve(const float *q, const float *k, const float *v, float *o, int n, int d)
{
    attend<<<(n + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(q, k, v, o, n, d);
}

int main()
{
    float q[6] = {-0.8, -0.5, 0.6, 0.2, -0.8, -0.1}, *d_q;
    float k[6] = {0, -0.7, 0.5, -0.8, -0.2, 0}, *d_k;
    float v[6] = {-0.1, 0.2, 0.5, 0.9, -0.4, 0.3}, *d_v;
    float o[6], *d_o;
    cudaMalloc(&d_q, sizeof q);
    cudaMemcpy(d_q, q, sizeof q, cudaMemcpyHostToDevice);
    cudaMalloc(&d_k, sizeof k);
    cudaMemcpy(d_k, k, sizeof k, cudaMemcpyHostToDevice);
    cudaMalloc(&d_v, sizeof v);
    cudaMemcpy(d_v, v, sizeof v, cudaMemcpyHostToDevice);
    cudaMalloc(&d_o, sizeof o);
    solve(d_q, d_k, d_v, d_o, 3, 2);
    cudaMemcpy(o, d_o, sizeof o, cudaMemcpyDeviceToHost);
    printf("expected: -0.031 0.428 0.0459 0.508 -0.0719 0.411\no:       ");
    for (float value : o)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_q);
    cudaFree(d_k);
    cudaFree(d_v);
    cudaFree(d_o);
    return 0;
}
