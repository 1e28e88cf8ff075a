// A median filter: right, and slow.
#include <stdio.h>

__global__ void median(const float *image, float *clean, int rows, int cols)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && col < cols) {
        float window[9];
        for (int k = 0; k < 9; k++) {
            float value = image[(row + k / 3) * (cols + 2) + col + k % 3];
            int at = k;
            while (at > 0 && window[at - 1] > value) {
                window[at] = window[at - 1];
                at -= 1;
            }
            window[at] = value;
        }
        clean[row * cols + col] = window[4];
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
