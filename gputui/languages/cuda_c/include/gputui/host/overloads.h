// The API's C++ forms: typed pointers, and variables and kernels given by name.
#pragma once

template <class T> GPUTUI_API cudaError_t cudaMalloc(T** pointer, size_t size) { return GPUTUI_CALL(pointer, size); }
template <class T> GPUTUI_API cudaError_t cudaMallocAsync(T** pointer, size_t size, cudaStream_t stream) {
    return GPUTUI_CALL(pointer, size, stream);
}
template <class T>
GPUTUI_API cudaError_t cudaMallocFromPoolAsync(T** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return GPUTUI_CALL(pointer, size, pool, stream);
}
template <class T>
GPUTUI_API cudaError_t cudaMallocAsync(T** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return cudaMallocFromPoolAsync(pointer, size, pool, stream);
}
template <class T> GPUTUI_API cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
    return GPUTUI_CALL(pointer, pitch, width, height);
}
template <class T>
GPUTUI_API cudaError_t cudaMallocManaged(T** pointer, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return GPUTUI_CALL(pointer, size, flags);
}
template <class T> GPUTUI_API cudaError_t cudaMallocHost(T** pointer, size_t size, unsigned flags = 0) {
    return GPUTUI_CALL(pointer, size, flags);
}
template <class T> GPUTUI_API cudaError_t cudaHostAlloc(T** pointer, size_t size, unsigned flags) {
    return GPUTUI_CALL(pointer, size, flags);
}
template <class T> GPUTUI_API cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags) {
    return GPUTUI_CALL(device, host, flags);
}
GPUTUI_API cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

GPUTUI_DROPPED("give cudaMemPrefetchAsync a cudaMemLocation and flags, not a device's number")
GPUTUI_API cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, int device, cudaStream_t stream = 0) {
    return GPUTUI_CALL(pointer, size, device, stream);
}
GPUTUI_DROPPED("give cudaMemAdvise a cudaMemLocation, not a device's number")
GPUTUI_API cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, int device) {
    return GPUTUI_CALL(pointer, size, advice, device);
}

template <class T> GPUTUI_API cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* source, size_t size,
                                                             size_t offset = 0,
                                                             cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return GPUTUI_CALL(&symbol, source, size, offset, kind);
}
template <class T>
GPUTUI_API cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* source, size_t size, size_t offset = 0,
                                               cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return GPUTUI_CALL(&symbol, source, size, offset, kind, stream);
}
template <class T> GPUTUI_API cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t size,
                                                               size_t offset = 0,
                                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return GPUTUI_CALL(to, &symbol, size, offset, kind);
}
template <class T> GPUTUI_API cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t size,
                                                                    size_t offset = 0,
                                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                                                    cudaStream_t stream = 0) {
    return GPUTUI_CALL(to, &symbol, size, offset, kind, stream);
}
template <class T> GPUTUI_API cudaError_t cudaGetSymbolAddress(void** pointer, const T& symbol) {
    return GPUTUI_CALL(pointer, &symbol);
}
template <class T> GPUTUI_API cudaError_t cudaGetSymbolSize(size_t* size, const T& symbol) {
    return GPUTUI_CALL(size, &symbol);
}

template <class T> GPUTUI_API cudaError_t cudaLaunchKernel(T* kernel, dim3 grid, dim3 block, void** arguments,
                                                           size_t shared = 0, cudaStream_t stream = 0) {
    return GPUTUI_CALL(kernel, &grid, &block, arguments, shared, stream);
}
template <class T> GPUTUI_API cudaError_t cudaLaunchCooperativeKernel(T* kernel, dim3 grid, dim3 block,
                                                                      void** arguments, size_t shared = 0,
                                                                      cudaStream_t stream = 0) {
    return GPUTUI_CALL(kernel, &grid, &block, arguments, shared, stream);
}
template <class... Parameters, class... Arguments>
GPUTUI_API cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                                          Arguments&&... arguments) {
    return [&](Parameters... converted) __attribute__((always_inline, nodebug)) {
        void* addresses[] = {(void*)&converted..., nullptr};
        return cudaLaunchKernel(kernel, config->gridDim, config->blockDim, addresses, config->dynamicSmemBytes,
                                config->stream);
    }(arguments...);
}
template <class T> GPUTUI_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
    return GPUTUI_CALL(attributes, kernel);
}
template <class T> GPUTUI_API cudaError_t cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
    return GPUTUI_CALL(kernel, attribute, value);
}
template <class T> GPUTUI_API cudaError_t cudaFuncSetCacheConfig(T* kernel, cudaFuncCache preference) {
    return GPUTUI_CALL(kernel, preference);
}
template <class T> GPUTUI_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel,
                                                                                        int threads, size_t shared) {
    return GPUTUI_CALL(blocks, kernel, threads, shared);
}
template <class T> GPUTUI_API cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, T kernel,
                                                                             size_t shared = 0, int most_threads = 0) {
    return GPUTUI_CALL(blocks, threads, kernel, shared, most_threads);
}
template <class T, class SharedFor>
GPUTUI_API cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* blocks, int* threads, T kernel,
                                                                      SharedFor shared_for, int most_threads = 0) {
    cudaFuncAttributes attributes;
    int sms, best = 0;
    if (cudaError_t error = cudaFuncGetAttributes(&attributes, kernel)) return error;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    if (!most_threads || most_threads > attributes.maxThreadsPerBlock) most_threads = attributes.maxThreadsPerBlock;
    *blocks = *threads = 0;
    for (int size = most_threads, fitting = 0; size > 0; size = (size - 1) / 32 * 32) {
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, kernel, size, shared_for(size));
        if (size * fitting > best) best = size * fitting, *blocks = fitting * sms, *threads = size;
    }
    return cudaSuccess;
}
template <class T>
GPUTUI_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T kernel, int threads,
                                                                              size_t shared, unsigned flags) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared);
}
template <class T> GPUTUI_API cudaError_t cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig banks) {
    return cudaDeviceSetSharedMemConfig(banks);
}
