// The shortest kernel and copies. Events cannot tell these from the gaps around them, so CUPTI times this program.
__global__ void empty() {}

int main() {
    char *host, *device;
    if (cudaMallocHost(&host, 4) || cudaMalloc(&device, 4)) return 1;
    for (int run = 0; run < 51; run++) {
        empty<<<1, 32>>>();
        cudaDeviceSynchronize();
        cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice);
        cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
