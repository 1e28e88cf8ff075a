// Make the negative of a picture of bytes.
#include <stdio.h>

__global__ void invert(const unsigned char *image, unsigned char *negative, int n)
{
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned long long *from = (const unsigned long long *)image;
    unsigned long long *to = (unsigned long long *)negative;
    int words = n / 8;
    for (int i = first; i < words; i += gridDim.x * blockDim.x)
        to[i] = ~from[i];
    if (8 * words + first < n)
        negative[8 * words + first] = 255 - image[8 * words + first];
}

void solve(const unsigned char *image, unsigned char *negative, int n)
{
    invert<<<1056, 256>>>(image, negative, n);
}

int main()
{
    const int n = 4194304;
    static unsigned char image[n];
    for (int i = 0; i < n; i++)
        image[i] = i % 256;
    static unsigned char negative[n];

    unsigned char *d_image;
    cudaMalloc(&d_image, sizeof image);
    cudaMemcpy(d_image, image, sizeof image, cudaMemcpyHostToDevice);
    unsigned char *d_negative;
    cudaMalloc(&d_negative, sizeof negative);
    solve(d_image, d_negative, n);
    cudaMemcpy(negative, d_negative, sizeof negative, cudaMemcpyDeviceToHost);
    printf("negative: %d %d ... %d\n", negative[0], negative[1], negative[n - 1]);
    cudaFree(d_image);
    cudaFree(d_negative);
    return 0;
}
