// A professional handbook's style: reductions in global memory, each unrolled further than the last.
#include <stdio.h>
__global__ void initialData(int *ip) { int i = blockIdx.x * blockDim.x + threadIdx.x; ip[i] = i & 3; }
__global__ void reduceNeighbored(int *g_idata, int *g_odata) {
    unsigned int tid = threadIdx.x;
    int *idata = g_idata + blockIdx.x * blockDim.x;
    for (int stride = 1; stride < blockDim.x; stride *= 2) {
        if ((tid % (2 * stride)) == 0) idata[tid] += idata[tid + stride];
        __syncthreads();
    }
    if (tid == 0) g_odata[blockIdx.x] = idata[0];
}
template <int PARTS> __global__ void reduceUnrolling(int *g_idata, int *g_odata) {
    unsigned int tid = threadIdx.x;
    int *idata = g_idata + blockIdx.x * blockDim.x * PARTS, sum = 0;
    for (int part = 0; part < PARTS; part++) sum += idata[tid + part * blockDim.x];
    idata[tid] = sum;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
        if (tid < stride) idata[tid] += idata[tid + stride];
        __syncthreads();
    }
    if (tid == 0) g_odata[blockIdx.x] = idata[0];
}
int main(int argc, char **argv) {
    int size = 1 << 22, *d_idata, *d_odata, first;
    dim3 block(512, 1), grid(size / block.x, 1);
    cudaMalloc((void **)&d_idata, size * sizeof(int)), cudaMalloc((void **)&d_odata, grid.x * sizeof(int));
    for (int version = 0; version < 4; version++) {
        initialData<<<grid, block>>>(d_idata);
        if (version == 0) reduceNeighbored<<<grid, block>>>(d_idata, d_odata);
        if (version == 1) reduceUnrolling<1><<<grid, block>>>(d_idata, d_odata);
        if (version == 2) reduceUnrolling<2><<<grid.x / 2, block>>>(d_idata, d_odata);
        if (version == 3) reduceUnrolling<8><<<grid.x / 8, block>>>(d_idata, d_odata);
        cudaMemcpy(&first, d_odata, sizeof(int), cudaMemcpyDeviceToHost), printf("%d\n", first);
    }
    cudaFree(d_idata), cudaFree(d_odata);
}
