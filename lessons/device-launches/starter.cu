// Expand runs: each is a value, and the stretch of the output that it fills. A few are very long.
// With nvcc, add -rdc=true.
#include <stdio.h>

#define LONG 1024

__global__ void expand(const int *values, const int *starts, int *out, int runs)
{
    int run = blockIdx.x * blockDim.x + threadIdx.x;
    if (run >= runs)
        return;
    int start = starts[run], length = starts[run + 1] - start, value = values[run];
    // TODO: hand a long run to a child kernel.
    for (int i = 0; i < length; i++)
        out[start + i] = value;
}

void solve(const int *values, const int *starts, int *out, int runs)
{
    expand<<<(runs + 255) / 256, 256>>>(values, starts, out, runs);
}

int main()
{
    const int runs = 1024;
    static int values[runs], starts[runs + 1];
    for (int run = 0; run < runs; run++) {
        values[run] = run;
        starts[run + 1] = starts[run] + (run % 256 == 0 ? 65536 : 4);
    }

    int *d_values, *d_starts, *d_out, last;
    cudaMalloc(&d_values, sizeof values);
    cudaMalloc(&d_starts, sizeof starts);
    cudaMalloc(&d_out, starts[runs] * sizeof(int));
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemcpy(d_starts, starts, sizeof starts, cudaMemcpyHostToDevice);
    solve(d_values, d_starts, d_out, runs);
    cudaMemcpy(&last, d_out + starts[runs] - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d elements, and the last is %d\n", starts[runs], last);
    cudaFree(d_values);
    cudaFree(d_starts);
    cudaFree(d_out);
    return 0;
}
