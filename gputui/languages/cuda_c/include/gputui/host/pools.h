// Allocating in stream order, from memory pools.
#pragma once

typedef struct CUmemPoolHandle_st* cudaMemPool_t;

typedef enum cudaMemPoolAttr {
    cudaMemPoolReuseFollowEventDependencies = 1,
    cudaMemPoolReuseAllowOpportunistic,
    cudaMemPoolReuseAllowInternalDependencies,
    cudaMemPoolAttrReleaseThreshold,
    cudaMemPoolAttrReservedMemCurrent,
    cudaMemPoolAttrReservedMemHigh,
    cudaMemPoolAttrUsedMemCurrent,
    cudaMemPoolAttrUsedMemHigh,
} cudaMemPoolAttr;

enum cudaMemAllocationType { cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned };
enum cudaMemAllocationHandleType { cudaMemHandleTypeNone, cudaMemHandleTypePosixFileDescriptor };

typedef struct cudaMemPoolProps {
    enum cudaMemAllocationType allocType;
    enum cudaMemAllocationHandleType handleTypes;
    cudaMemLocation location;
    void* win32SecurityAttributes;
    size_t maxSize;
    unsigned short usage;
} cudaMemPoolProps;

GPUTUI_API cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
    return GPUTUI_CALL(pointer, size, stream);
}
GPUTUI_API cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return GPUTUI_CALL(pointer, size, pool, stream);
}
GPUTUI_API cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) { return GPUTUI_CALL(pointer, stream); }

GPUTUI_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return GPUTUI_CALL(pool, device);
}
GPUTUI_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return GPUTUI_CALL(pool, device); }
GPUTUI_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) { return GPUTUI_CALL(device, pool); }
GPUTUI_API cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* how) { return GPUTUI_CALL(pool); }
GPUTUI_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) { return GPUTUI_CALL(pool); }
GPUTUI_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept) { return GPUTUI_CALL(pool, kept); }
GPUTUI_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return GPUTUI_CALL(pool, attribute, value);
}
GPUTUI_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return GPUTUI_CALL(pool, attribute, value);
}
