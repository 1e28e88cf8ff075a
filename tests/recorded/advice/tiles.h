const int N = 512;

__global__ void plain(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = I;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

template <int TILE, int OUTPUTS> __global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y * OUTPUTS, row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sums[OUTPUTS] = {};
    for (int start = 0; start < n; start += TILE) {
        for (int j = 0; j < OUTPUTS; j++) {
            left[y + j][x] = a[(row + j) * n + start + x];
            right[y + j][x] = b[(start + y + j) * n + col];
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int j = 0; j < OUTPUTS; j++) sums[j] += left[y + j][k] * right[k][x];
        __syncthreads();
    }
    for (int j = 0; j < OUTPUTS; j++) c[(row + j) * n + col] = sums[j];
}
