// Filter a picture with 7 by 7 weights. Pixels beyond its edge count as 0.
#include <stdio.h>

#define RADIUS 3
#define WIDTH (2 * RADIUS + 1)
#define SIDE 32 // A block makes SIDE by SIDE outputs, and is SIDE wide and HEIGHT high.
#define HEIGHT 8
#define WITH_HALO (SIDE + 2 * RADIUS)

__global__ void convolve(const float *image, const float *weights, float *filtered, int rows, int cols)
{
    __shared__ float tile[WITH_HALO][WITH_HALO];
    __shared__ float taps[WIDTH][WIDTH];
    int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    for (int y = threadIdx.y; y < WITH_HALO; y += HEIGHT) {
        for (int x = threadIdx.x; x < WITH_HALO; x += SIDE) {
            int r = top + y - RADIUS, c = left + x - RADIUS;
            tile[y][x] = 0 <= r && r < rows && 0 <= c && c < cols ? image[r * cols + c] : 0.0f;
        }
    }
    if (threadIdx.y < WIDTH && threadIdx.x < WIDTH)
        taps[threadIdx.y][threadIdx.x] = weights[threadIdx.y * 7 + threadIdx.x];
    __syncthreads();

    for (int y = threadIdx.y; y < SIDE; y += HEIGHT) {
        int row = top + y, col = left + threadIdx.x;
        if (row < rows && col < cols) {
            float total = 0.0f;
            for (int dy = 0; dy < WIDTH; dy++)
                for (int dx = 0; dx < WIDTH; dx++)
                    total += taps[dy][dx] * tile[y + dy][threadIdx.x + dx];
            filtered[row * cols + col] = total;
        }
    }
}

void solve(const float *image, const float *weights, float *filtered, int rows, int cols)
{
    convolve<<<dim3((cols + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE), dim3(SIDE, HEIGHT)>>>(image, weights, filtered,
                                                                                               rows, cols);
}

int main()
{
    const int rows = 768, cols = 768;
    static float image[rows * cols];
    for (int i = 0; i < rows * cols; i++)
        image[i] = i % 5;
    static float weights[7 * 7];
    for (int i = 0; i < 7 * 7; i++)
        weights[i] = 0.02f;
    static float filtered[rows * cols];

    float *d_image;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    float *d_weights;
    cudaMalloc(&d_weights, sizeof weights);
    cudaMemcpy(d_weights, weights, sizeof weights, cudaMemcpyHostToDevice);
    float *d_filtered;
    cudaMalloc(&d_filtered, sizeof filtered);
    solve(d_image, d_weights, d_filtered, rows, cols);
    cudaMemcpy(filtered, d_filtered, sizeof filtered, cudaMemcpyDeviceToHost);
    printf("filtered: %g %g ... %g\n", filtered[0], filtered[1], filtered[rows * cols - 1]);
    cudaFree(d_image);
    cudaFree(d_weights);
    cudaFree(d_filtered);
    return 0;
}
