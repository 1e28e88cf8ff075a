// Solves many tridiagonal systems in doubles, stored one after another and interleaved.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__global__ void thomas(const double* d, double* scratch, double* x, int n, int systemStep, int rowStep)
{
    int at = (blockIdx.x * blockDim.x + threadIdx.x) * systemStep;
    double c = 0, r = 0;
    for (int i = 0; i < n; i++) {
        double pivot = 4 + c;
        scratch[at + i * rowStep] = c = -1 / pivot;
        x[at + i * rowStep] = r = (d[at + i * rowStep] + r) / pivot;
    }
    for (int i = n - 2; i >= 0; i--) x[at + i * rowStep] = r = x[at + i * rowStep] - scratch[at + i * rowStep] * r;
}

int main()
{
    const int systems = 16384, n = 64;
    size_t bytes = systems * n * sizeof(double);
    double *h = (double*)malloc(bytes), *d, *scratch, *x;
    cudaMalloc(&d, bytes); cudaMalloc(&scratch, bytes); cudaMalloc(&x, bytes);
    for (int v = 0; v < 2; v++) {
        int systemStep = v ? 1 : n, rowStep = v ? systems : 1;
        for (int s = 0; s < systems; s++)
            for (int i = 0; i < n; i++) h[s * systemStep + i * rowStep] = (s + i) % 10;
        cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
        for (int rep = 0; rep < 3; rep++) thomas<<<systems / 64, 64>>>(d, scratch, x, n, systemStep, rowStep);
        cudaMemcpy(h, x, bytes, cudaMemcpyDeviceToHost);
        printf("%.6f\n", h[77 * systemStep + 30 * rowStep]);
    }
    cudaFree(d); cudaFree(scratch); cudaFree(x); free(h);
}
