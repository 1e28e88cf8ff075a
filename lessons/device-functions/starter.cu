// Turn up the volume of a sound, within limits.
#include <stdio.h>

// TODO: let both the host and the device call this.
float clip(float sample)
{
    if (sample > 1)
        return 1;
    if (sample < -1)
        return -1;
    return sample;
}

__global__ void amplify(const float *x, float *y, float gain, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = gain * x[i];  // TODO: clip the result.
}

int main()
{
    float x[8], y[8], *d_x, *d_y;
    for (int i = 0; i < 8; i++)
        x[i] = (i - 4) / 4.0f;
    cudaMalloc(&d_x, sizeof x);
    cudaMalloc(&d_y, sizeof y);
    cudaMemcpy(d_x, x, sizeof x, cudaMemcpyHostToDevice);
    cudaMemset(d_y, 0, sizeof y);

    amplify<<<1, 8>>>(d_x, d_y, 2, 8);

    cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 8; i++)
        printf("GPU %4g   CPU %4g\n", y[i], clip(2 * x[i]));
    cudaFree(d_x);
    cudaFree(d_y);
    return 0;
}
