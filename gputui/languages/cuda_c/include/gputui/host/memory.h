// Allocating, copying and filling memory.
#pragma once

GPUTUI_API cudaError_t cudaMalloc(void** pointer, size_t size) { return GPUTUI_CALL(pointer, size); }
GPUTUI_API cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return GPUTUI_CALL(pointer, pitch, width, height);
}
GPUTUI_API cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return GPUTUI_CALL(pointer, &extent);
}
GPUTUI_API cudaError_t cudaMallocManaged(void** pointer, size_t size,
                                         unsigned flags GPUTUI_DEFAULT(cudaMemAttachGlobal)) {
    return GPUTUI_CALL(pointer, size, flags);
}
GPUTUI_API cudaError_t cudaMallocHost(void** pointer, size_t size) { return GPUTUI_CALL(pointer, size); }
GPUTUI_API cudaError_t cudaHostAlloc(void** pointer, size_t size, unsigned flags) {
    return GPUTUI_CALL(pointer, size, flags);
}
GPUTUI_API cudaError_t cudaHostRegister(void* pointer, size_t size, unsigned flags) {
    return GPUTUI_CALL(pointer, size, flags);
}
GPUTUI_API cudaError_t cudaFree(void* pointer) { return GPUTUI_CALL(pointer); }
GPUTUI_API cudaError_t cudaFreeHost(void* pointer) { return GPUTUI_CALL(pointer); }
GPUTUI_API cudaError_t cudaHostUnregister(void* pointer) { return GPUTUI_CALL(pointer); }

GPUTUI_API cudaError_t cudaMemGetInfo(size_t* available, size_t* total) { return GPUTUI_CALL(available, total); }
GPUTUI_API cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags) {
    return GPUTUI_CALL(device, host, flags);
}
GPUTUI_API cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return GPUTUI_CALL(attributes, pointer);
}
GPUTUI_API cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) { return GPUTUI_CALL(pointer, symbol); }
GPUTUI_API cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) { return GPUTUI_CALL(size, symbol); }

GPUTUI_API cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size, cudaMemLocation where, unsigned flags,
                                            cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(pointer, size, where.type == cudaMemLocationTypeDevice ? where.id : cudaCpuDeviceId, stream);
}
GPUTUI_API cudaError_t cudaMemAdvise(const void* pointer, size_t size, cudaMemoryAdvise advice, cudaMemLocation where) {
    return GPUTUI_CALL(pointer, size);
}
GPUTUI_API cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size GPUTUI_DEFAULT(0),
                                                unsigned flags GPUTUI_DEFAULT(cudaMemAttachSingle)) {
    return GPUTUI_CALL(stream, pointer, size, flags);
}

GPUTUI_API cudaError_t cudaMemcpy(void* to, const void* source, size_t size, cudaMemcpyKind kind) {
    return GPUTUI_CALL(to, source, size, kind);
}
GPUTUI_API cudaError_t cudaMemcpyAsync(void* to, const void* source, size_t size, cudaMemcpyKind kind,
                                       cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(to, source, size, kind, stream);
}
GPUTUI_API cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* source, int source_device, size_t size) {
    return GPUTUI_CALL(to, to_device, source, source_device, size);
}
GPUTUI_API cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* source, int source_device, size_t size,
                                           cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(to, to_device, source, source_device, size, stream);
}
GPUTUI_API cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* source, size_t source_pitch, size_t width,
                                    size_t height, cudaMemcpyKind kind) {
    return GPUTUI_CALL(to, to_pitch, source, source_pitch, width, height, kind);
}
GPUTUI_API cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* source, size_t source_pitch,
                                         size_t width, size_t height, cudaMemcpyKind kind,
                                         cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(to, to_pitch, source, source_pitch, width, height, kind, stream);
}
GPUTUI_API cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return GPUTUI_CALL(copy); }
GPUTUI_API cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(copy, stream);
}
GPUTUI_API cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* source, size_t size,
                                          size_t offset GPUTUI_DEFAULT(0),
                                          cudaMemcpyKind kind GPUTUI_DEFAULT(cudaMemcpyHostToDevice)) {
    return GPUTUI_CALL(symbol, source, size, offset, kind);
}
GPUTUI_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* source, size_t size, size_t offset,
                                               cudaMemcpyKind kind, cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(symbol, source, size, offset, kind, stream);
}
GPUTUI_API cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset GPUTUI_DEFAULT(0),
                                            cudaMemcpyKind kind GPUTUI_DEFAULT(cudaMemcpyDeviceToHost)) {
    return GPUTUI_CALL(to, symbol, size, offset, kind);
}
GPUTUI_API cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                                 cudaMemcpyKind kind, cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(to, symbol, size, offset, kind, stream);
}

GPUTUI_API cudaError_t cudaMemset(void* pointer, int value, size_t size) { return GPUTUI_CALL(pointer, value, size); }
GPUTUI_API cudaError_t cudaMemsetAsync(void* pointer, int value, size_t size, cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(pointer, value, size, stream);
}
GPUTUI_API cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
    return GPUTUI_CALL(pointer, pitch, value, width, height);
}
GPUTUI_API cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                                         cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(pointer, pitch, value, width, height, stream);
}
GPUTUI_API cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
    return GPUTUI_CALL(&pointer, value, &extent);
}
GPUTUI_API cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                                         cudaStream_t stream GPUTUI_DEFAULT(0)) {
    return GPUTUI_CALL(&pointer, value, &extent, stream);
}

GPUTUI_API cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
    return (cudaExtent){width, height, depth};
}
GPUTUI_API cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return (cudaPos){x, y, z}; }
GPUTUI_API cudaPitchedPtr make_cudaPitchedPtr(void* pointer, size_t pitch, size_t width, size_t height) {
    return (cudaPitchedPtr){pointer, pitch, width, height};
}
