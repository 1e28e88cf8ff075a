// Launching kernels, and asking about them.
#pragma once

// For cudaLaunchKernelEx. The attributes that are here change no result; clusters are absent.
typedef enum cudaLaunchAttributeID {
    cudaLaunchAttributeIgnore = 0,
    cudaLaunchAttributeCooperative = 2,
    cudaLaunchAttributeProgrammaticStreamSerialization = 6,
    cudaLaunchAttributePriority = 8,
} cudaLaunchAttributeID;

typedef struct cudaLaunchAttribute_st {
    cudaLaunchAttributeID id;
    union {
        int cooperative, programmaticStreamSerializationAllowed, priority;
    } val;
} cudaLaunchAttribute;

typedef struct cudaLaunchConfig_st {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
} cudaLaunchConfig_t;

// clang turns <<<...>>> into calls of these two by name, so shim/launches.c defines them.
GPUTUI_EXTERN __attribute__((nomerge)) unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
                                                                            size_t shared GPUTUI_DEFAULT(0),
                                                                            cudaStream_t stream GPUTUI_DEFAULT(0));
GPUTUI_EXTERN __attribute__((nomerge, not_tail_called)) cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid,
                                                                                     dim3 block, void** arguments,
                                                                                     size_t shared,
                                                                                     cudaStream_t stream);

GPUTUI_API cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                                   size_t shared GPUTUI_DEFAULT(0),
                                                   cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(kernel, &grid, &block, arguments, shared, stream);
}
GPUTUI_API cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    return GPUTUI_CALL(attributes, kernel);
}
GPUTUI_API cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return GPUTUI_CALL(kernel, attribute, value);
}
GPUTUI_API cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
    return GPUTUI_CALL(kernel, preference);
}
GPUTUI_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                                     size_t shared) {
    return GPUTUI_CALL(blocks, kernel, threads, shared);
}
