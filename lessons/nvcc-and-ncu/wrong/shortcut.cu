// Develop a photograph in three steps. One of them takes most of the time.
#include <math.h>
#include <stdio.h>

__global__ void tone(const float *raw, float *work, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols)
        work[row * cols + col] = 1.0f + sinf(raw[row * cols + col]) * expf(-raw[row * cols + col]);
}

__global__ void gamma(float *work, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols)
        work[row * cols + col] = sqrtf(work[row * cols + col]);
}

__global__ void frame(const float *work, float *photo, int rows, int cols)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        int inside = 0 < row && row < rows - 1 && 0 < col && col < cols - 1;
        photo[row * cols + col] = inside ? work[row * cols + col] : 0.0f;
    }
}

void solve(const float *raw, float *photo, int rows, int cols)
{
    float *work;
    cudaMalloc(&work, rows * cols * sizeof(float));
    dim3 grid((cols + 127) / 128, (rows + 3) / 4);
    tone<<<grid, dim3(128, 4)>>>(raw, work, rows, cols);
    gamma<<<grid, dim3(128, 4)>>>(work, rows, cols);
    frame<<<dim3((rows + 1) / 2, (cols + 1) / 2), dim3(2, 2)>>>(work, photo, rows, cols);
    cudaFree(work);
}

int main()
{
    const int rows = 768, cols = 1024;
    static float raw[rows * cols];
    for (int i = 0; i < rows * cols; i++)
        raw[i] = i % 100 / 100.0f;
    static float photo[rows * cols];

    float *d_raw;
    cudaMalloc(&d_raw, sizeof raw);
    cudaMemcpy(d_raw, raw, sizeof raw, cudaMemcpyHostToDevice);
    float *d_photo;
    cudaMalloc(&d_photo, sizeof photo);
    solve(d_raw, d_photo, rows, cols);
    cudaMemcpy(photo, d_photo, sizeof photo, cudaMemcpyDeviceToHost);
    printf("photo: %g %g ... %g\n", photo[0], photo[1], photo[rows * cols - 1]);
    cudaFree(d_raw);
    cudaFree(d_photo);
    return 0;
}
