// An online course's style: grey levels, the brightest pixel by compare-and-swap, a blur and a histogram.
#include <iostream>
#include <vector>
__global__ void rgba_to_greyscale(const uchar4 *const rgbaImage, float *const grey, int numRows, int numCols) {
    const int2 p = make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
    if (p.x >= numCols || p.y >= numRows) return;
    uchar4 rgba = rgbaImage[p.y * numCols + p.x];
    grey[p.y * numCols + p.x] = .299f * rgba.x + .587f * rgba.y + .114f * rgba.z;
}
__global__ void gaussian_blur(const float *const in, float *const out, int numRows, int numCols, const int filterWidth) {
    const int2 p = make_int2(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
    if (p.x >= numCols || p.y >= numRows) return;
    float result = 0.f;
    for (int r = -filterWidth / 2; r <= filterWidth / 2; ++r)
        for (int c = -filterWidth / 2; c <= filterWidth / 2; ++c)
            result += in[min(max(p.y + r, 0), numRows - 1) * numCols + min(max(p.x + c, 0), numCols - 1)];
    out[p.y * numCols + p.x] = result / (filterWidth * filterWidth);
}
__global__ void brightest(const float *in, float *best, int n) {
    float value = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) value = fmaxf(value, in[i]);
    int old = 0, assumed;
    do {
        assumed = old;
        old = atomicCAS((int *)best, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (assumed != old);
}
__global__ void histogram(const float *in, unsigned *bins, const float *best, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[min(1023, int(in[i] / *best * 1024))], 1);
}
int main() {
    const int rows = 720, cols = 1280, n = rows * cols;
    std::vector<unsigned> pixels(n);
    for (unsigned i = 0; i < n; ++i) pixels[i] = i * i * 2654435761u;
    uchar4 *image; float *grey, *blurred, *best, top; unsigned *bins;
    cudaMalloc(&image, 4 * n), cudaMalloc(&grey, 4 * n), cudaMalloc(&blurred, 4 * n), cudaMalloc(&best, 4), cudaMalloc(&bins, 4096);
    cudaMemcpy(image, pixels.data(), 4 * n, cudaMemcpyHostToDevice), cudaMemset(best, 0, 4), cudaMemset(bins, 0, 4096);
    const dim3 blockSize(16, 16), gridSize(cols / 16 + 1, rows / 16 + 1);
    rgba_to_greyscale<<<gridSize, blockSize>>>(image, grey, rows, cols);
    gaussian_blur<<<gridSize, blockSize>>>(grey, blurred, rows, cols, 9);
    brightest<<<64, 256>>>(grey, best, n);
    histogram<<<n / 1024, 1024>>>(grey, bins, best, n);
    cudaMemcpy(&top, best, 4, cudaMemcpyDeviceToHost);
    std::cout << int(top) << std::endl;
    cudaFree(image), cudaFree(grey), cudaFree(blurred), cudaFree(best), cudaFree(bins);
}
