// A 9x9 mean filter in one pass, and as a pass along the rows and another down the columns.
#include <cmath>
#include <cstdio>
#include <vector>

const int W = 1024, H = 1024, R = 4;

__device__ float at(const float* image, int x, int y) { return image[min(max(y, 0), H - 1) * W + min(max(x, 0), W - 1)]; }

__global__ void whole(const float* in, float* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int dy = -R; dy <= R; dy++)
        for (int dx = -R; dx <= R; dx++) sum += at(in, x + dx, y + dy);
    out[y * W + x] = sum / 81;
}

__global__ void onePass(const float* in, float* out, int dx, int dy) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = -R; k <= R; k++) sum += at(in, x + k * dx, y + k * dy);
    out[y * W + x] = sum / 9;
}

int main() {
    std::vector<float> image(W * H);
    unsigned seed = 6;
    for (float& pixel : image) pixel = (seed = seed * 1664525u + 1013904223u) >> 24;
    float *in, *between, *out;
    for (float** each : {&in, &between, &out}) cudaMalloc(each, W * H * sizeof(float));
    cudaMemcpy(in, image.data(), W * H * sizeof(float), cudaMemcpyHostToDevice);
    dim3 block(32, 8), grid(W / 32, H / 8);
    for (int way = 0; way < 2; way++) {
        for (int repeat = 0; repeat < 3; repeat++) {
            if (way == 0) whole<<<grid, block>>>(in, out);
            else onePass<<<grid, block>>>(in, between, 1, 0), onePass<<<grid, block>>>(between, out, 0, 1);
        }
        cudaMemcpy(image.data(), out, W * H * sizeof(float), cudaMemcpyDeviceToHost);
        printf("%.2f\n", image[500 * W + 500]);
    }
    for (float* each : {in, between, out}) cudaFree(each);
}
