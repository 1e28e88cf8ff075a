// One block does everything.
#include <stdio.h>

#define THREADS 256
#define RADIUS 4
#define WINDOW (2 * RADIUS + 1)
#define SLOTS (THREADS + 2 * RADIUS)

__global__ void smooth(const float *a, float *b, int n)
{
    __shared__ float tile[SLOTS];
    int t = threadIdx.x;
    for (int first = 0; first < n; first += THREADS) {
        int start = first - RADIUS;
        for (int k = t; k < SLOTS; k += THREADS)
            tile[k] = start + k >= 0 && start + k < n ? a[start + k] : 0.0f;
        __syncthreads();

        int i = first + t;
        if (i < n) {
            float total = 0.0f;
            for (int k = 0; k < WINDOW; k++) {
                total += tile[t + k];
            }
            b[i] = total / WINDOW;
        }
        __syncthreads();
    }
}

void solve(const float *a, float *b, int n)
{
    smooth<<<1, THREADS>>>(a, b, n);
}

int main(void)
{
    enum { N = 65536 };
    static float a[N], b[N];
    for (int i = 0; i < N; i++)
        a[i] = 9.0f;

    float *d_a, *d_b;
    cudaMalloc(&d_a, sizeof a);
    cudaMalloc(&d_b, sizeof b);
    cudaMemcpy(d_a, a, sizeof a, cudaMemcpyHostToDevice);
    solve(d_a, d_b, N);
    cudaMemcpy(b, d_b, sizeof b, cudaMemcpyDeviceToHost);
    printf("at the edge: %g %g, at a seam: %g %g\n", b[0], b[1], b[255], b[256]);
    cudaFree(d_a);
    cudaFree(d_b);
    return 0;
}
