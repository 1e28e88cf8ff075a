// The runtime API's results and error codes.
#include <cuda_profiler_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

struct Mixed { char tag; double scale; short add; };

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total = 5;
__managed__ int shared_count = 40;

__global__ void weigh(int *out) { out[threadIdx.x] = weights[threadIdx.x] * total; }
__global__ void count() { atomicAdd(&shared_count, 1); }
__global__ void mix(char c, Mixed m, float *out) { *out = c + m.tag + m.scale * m.add; }
__global__ void add(int *data, int n) { data[threadIdx.x] += n; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void stage(int *out) { extern __shared__ int s[]; s[16000] = 7; *out = s[16000 + threadIdx.x]; }

static void CUDART_CB note(void *flag) { *(int *)flag += 1; }
static void CUDART_CB callback(cudaStream_t, cudaError_t status, void *flag) { *(int *)flag += 10 + status; }

static void symbols(int *d) {
    int h[4], two[2] = {7, 8}, value = 2;
    size_t size;
    cudaMemcpyToSymbol(weights, two, sizeof two, 2 * sizeof(int));
    cudaMemcpyToSymbol(total, &value, sizeof value);
    weigh<<<1, 4>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDefault);
    cudaGetSymbolSize(&size, weights);
    printf("weighed %d %d %d %d, %zu bytes\n", h[0], h[1], h[2], h[3], size);
    SHOW(cudaMemcpyToSymbol(weights, h, sizeof h, 4));
    SHOW(cudaMemcpyToSymbol(value, h, 4));
    SHOW(cudaMemcpyToSymbol(total, h, 4, 0, cudaMemcpyDeviceToHost));
    shared_count += 1;
    count<<<2, 3>>>();
    cudaDeviceSynchronize();
    printf("managed variable %d\n", shared_count);
}

static void copies(int *d) {
    int h[64] = {0}, *gone;
    SHOW(cudaMemcpy(h, d, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, h, 16, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(d, d + 4, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, NULL, 16, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(d, h, 16, (cudaMemcpyKind)7));
    SHOW(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemset(h, 0, 16));
    SHOW(cudaFree(h));
    SHOW(cudaFree(d + 1));
    SHOW(cudaMalloc(&gone, (size_t)1 << 46));
    cudaMalloc(&gone, 4);
    SHOW(cudaFreeHost(gone));
    SHOW(cudaFree(gone));
    SHOW(cudaFree(gone));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());

    char *plane, text[3][5] = {"abcd", "efgh", "ijkl"}, back[3][5];
    size_t pitch;
    cudaMallocPitch(&plane, &pitch, 5, 3);
    cudaMemcpy2D(plane, pitch, text, 5, 5, 3, cudaMemcpyHostToDevice);
    cudaMemset2D(plane + 1, pitch, '-', 2, 2);
    cudaMemcpy2D(back, 5, plane, pitch, 5, 3, cudaMemcpyDeviceToHost);
    printf("pitch %zu: %s %s %s\n", pitch, back[0], back[1], back[2]);
    SHOW(cudaMemcpy2D(back, 4, plane, pitch, 5, 3, cudaMemcpyDeviceToHost));

    char cube[] = "abcdefgh";
    cudaMemcpy3DParms copy = {0};
    copy.extent = make_cudaExtent(2, 2, 2);
    cudaMalloc3D(&copy.dstPtr, copy.extent);
    copy.srcPtr = make_cudaPitchedPtr(cube, 2, 2, 2);
    copy.kind = cudaMemcpyDefault;
    cudaMemcpy3D(&copy);
    cudaMemset3D(copy.dstPtr, '.', make_cudaExtent(1, 1, 2));
    copy.srcPtr = copy.dstPtr;
    copy.dstPtr = make_cudaPitchedPtr(cube, 2, 2, 2);
    cudaMemcpy3D(&copy);
    printf("cube %s\n", cube);
}

static void host_memory(int *d) {
    int *pinned, *mapped, *managed, *plain = (int *)calloc(4096, 4);
    cudaHostAlloc(&pinned, 16, cudaHostAllocMapped);
    cudaHostGetDevicePointer(&mapped, pinned, 0);
    cudaMallocManaged(&managed, 16);
    pinned[1] = managed[1] = 1;
    add<<<1, 4>>>(mapped, 2);
    add<<<1, 4>>>(managed, 3);
    cudaDeviceSynchronize();
    printf("mapped %d, managed %d, types", pinned[1], managed[1]);
    int *all[] = {plain, pinned, d, managed};
    for (int *pointer : all) {
        cudaPointerAttributes attributes;
        cudaPointerGetAttributes(&attributes, pointer);
        printf(" %d", attributes.type);
    }
    printf("\n");
    SHOW(cudaHostRegister(plain, 4096, 0));
    SHOW(cudaHostRegister(plain, 4096, 0));
    SHOW(cudaHostUnregister(plain));
    SHOW(cudaHostUnregister(plain));
    SHOW(cudaFree(pinned));
}

static void streams() {
    cudaStream_t stream;
    cudaEvent_t start, end, untimed;
    int least, greatest, priority, flag = 0, *d, h = 0;
    float ms = -1;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100);
    cudaStreamGetPriority(stream, &priority);
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventCreate(&untimed, cudaEventDisableTiming);
    SHOW(cudaEventElapsedTime(&ms, start, end));
    cudaEventRecord(start, stream);
    cudaMallocAsync(&d, 4, stream);
    cudaMemsetAsync(d, 1, 4, stream);
    add<<<1, 1, 0, stream>>>(d, 1);
    cudaMemcpyAsync(&h, d, 4, cudaMemcpyDeviceToHost, stream);
    cudaFreeAsync(d, stream);
    cudaLaunchHostFunc(stream, note, &flag);
    cudaStreamAddCallback(stream, callback, &flag, 0);
    cudaEventRecord(untimed, stream);
    cudaEventRecord(end, stream);
    while (cudaEventQuery(end) == cudaErrorNotReady) {}
    SHOW(cudaEventElapsedTime(&ms, start, end));
    SHOW(cudaEventElapsedTime(&ms, start, untimed));
    SHOW(cudaStreamSynchronize(cudaStreamPerThread));
    printf("priorities %d %d %d, value %#x, flag %d, timed %d\n", least, greatest, priority, h, flag, ms > 0);
    SHOW(cudaStreamDestroy(stream));
}

static void launches(int *d) {
    char c = 1;
    Mixed m = {2, 1.5, 4};
    float result;
    void *arguments[] = {&c, &m, &d};
    SHOW(cudaLaunchKernel(mix, 1, 1, arguments));
    cudaMemcpy(&result, d, 4, cudaMemcpyDeviceToHost);
    printf("mixed %g\n", result);
    SHOW(cudaLaunchCooperativeKernel((void *)mix, 100000, 1, arguments));
    SHOW(cudaLaunchKernel(bounded, 1, 128, NULL));
    SHOW(cudaLaunchKernel(count, 1, 2048, NULL));
    SHOW(cudaLaunchKernel(count, 0, 1, NULL));
    stage<<<1, 1, 65536>>>(d);
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
    stage<<<1, 1, 65536>>>(d);
    SHOW(cudaGetLastError());

    int blocks, grid, threads;
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, bounded);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0);
    cudaOccupancyMaxPotentialBlockSize(&grid, &threads, add);
    printf("bound %d, %d blocks an SM, best %d x %d\n", attributes.maxThreadsPerBlock, blocks, grid, threads);
}

static void attributes() {
    const cudaDeviceAttr asked[] = {
        cudaDevAttrClockRate, cudaDevAttrMemoryClockRate, cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrL2CacheSize,
        cudaDevAttrMaxBlockDimZ, cudaDevAttrMaxGridDimY, cudaDevAttrMaxPitch, cudaDevAttrComputeCapabilityMajor,
        cudaDevAttrMaxSharedMemoryPerBlockOptin, cudaDevAttrMaxTexture2DHeight, cudaDevAttrManagedMemory};
    printf("attributes");
    for (cudaDeviceAttr attribute : asked) {
        int value;
        cudaDeviceGetAttribute(&value, attribute, 0);
        printf(" %d", value);
    }
    printf("\n");
}

static void fault(int *d) {
    add<<<1, 1>>>(NULL, 1);
    SHOW(cudaGetLastError());
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&d, 4));
    SHOW(cudaDeviceReset());
}

int main() {
    int *d;
    cudaMalloc(&d, 64);
    SHOW(cudaProfilerStart());
    symbols(d);
    copies(d);
    host_memory(d);
    streams();
    launches(d);
    attributes();
    fault(d);
    return 3;
}
