// A median filter.
#include <math.h>
#include <stdio.h>

__device__ float middle(float a, float b, float c)
{
    return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c));
}

__global__ void median(const float *image, float *clean, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        // The median is the middle one of the rows' largest least, middle middle and least largest.
        float low = -INFINITY, high = INFINITY;
        float middles[3];
        for (int k = 0; k < 3; k++) {
            float a = image[(row + k) * (cols + 2) + col];
            float b = image[(row + k) * (cols + 2) + col + 1];
            float c = image[(row + k) * (cols + 2) + col + 2];
            low = fmaxf(low, fminf(fminf(a, b), c));
            high = fminf(high, fmaxf(fmaxf(a, b), c));
            middles[k] = middle(a, b, c);
        }
        clean[row * cols + col] = middle(low, middle(middles[0], middles[1], middles[2]), high);
    }
}

void solve(const float *image, float *clean, int rows, int cols)
{
    median<<<dim3((cols + 63) / 64, (rows + 7) / 8), dim3(64, 8)>>>(image, clean, rows, cols);
}

int main()
{
    float image[16] = {81, 8, 17, 23, 18, 80, 86, 58, 3, 9, 33, 43, 62, 47, 26, 15}, *d_image;
    float clean[4], *d_clean;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    cudaMalloc(&d_clean, sizeof clean);
    solve(d_image, d_clean, 2, 2);
    cudaMemcpy(clean, d_clean, sizeof clean, cudaMemcpyDeviceToHost);
    printf("expected: 18 33 33 43\nclean:   ");
    for (float value : clean)
        printf(" %.3g", value);
    printf("\n");
    cudaFree(d_image);
    cudaFree(d_clean);
    return 0;
}
