// N equal launches of a matrix product, as a timing loop makes them. Right answer: about the cost of one.
#include <cstdlib>
__global__ void k(const float *a, float *c, int n) {
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    c[y * n + x] = 0;
    for (int i = 0; i < n; i++) c[y * n + x] += a[y * n + i] * a[i * n + x];
}
int main(int, char **v) {
    float *a, *c;
    cudaMalloc(&a, 1 << 20), cudaMalloc(&c, 1 << 20), cudaMemset(a, 60, 1 << 20);
    for (int left = atoi(v[1]); left; left--) k<<<dim3(32, 32), dim3(16, 16)>>>(a, c, 512);
}
